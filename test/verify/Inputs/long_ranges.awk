# Each odd block may jump over the next. Block 300, one of those, can kill %killed or hold the only
# def of %skipped.
BEGIN {
    print "name: long_ranges\ntracksRegLiveness: true\nbody: |\n  bb.0:"
    for (reg = 0; reg < 200; reg++)
        if (skipped == "" || reg != skipped)
            print "    %" reg ":gr32 = MOV32ri 0"
    for (block = 1; block <= 600; block++) {
        print "  bb." block ":"
        if (block == 300 && killed != "")
            print "    $eax = COPY killed %" killed
        if (block == 300 && skipped != "")
            print "    %" skipped ":gr32 = MOV32ri 0"
        if (block % 2)
            print "    JCC_1 %bb." block + 2 ", 4, implicit undef $eflags"
    }
    print "  bb.601:"
    for (reg = 0; reg < 200; reg++)
        print "    $eax = COPY killed %" reg
}
