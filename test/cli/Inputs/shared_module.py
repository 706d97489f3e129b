"""Prints many functions that share the module's types, globals, attributes and metadata."""
COUNT = 200

print("""--- |
  %pair = type { i32, i32 }
  @g = global %pair zeroinitializer
  @h = global [4 x i32] zeroinitializer""")
for n in range(COUNT):
    print(f"""  define void @f{n}(ptr %p) #0 !dbg !{10 + n} {{
    %field = getelementptr inbounds %pair, ptr %p, i64 0, i32 1
    store i32 1, ptr %field, !tbaa !6
    ret void
  }}""")
print("""  attributes #0 = { nounwind "target-cpu"="btver2" }
  !llvm.dbg.cu = !{!0}
  !llvm.module.flags = !{!2}
  !0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
  !1 = !DIFile(filename: "f.c", directory: "")
  !2 = !{i32 2, !"Debug Info Version", i32 3}
  !4 = !{!"root"}
  !5 = !{!"int", !4, i64 0}
  !6 = !{!5, !5, i64 0}""")
for n in range(COUNT):
    print(f'  !{10 + n} = distinct !DISubprogram(name: "f", spFlags: DISPFlagDefinition, unit: !0)')
print("...")
for n in range(COUNT):
    print(f"""---
name: f{n}
body: |
  bb.0:
    MOV32mi $rdi, 1, $noreg, 4, $noreg, 1 :: (store (s32) into %ir.field, !tbaa !6)
    $eax = MOV32rm $rip, 1, $noreg, @g, $noreg :: (load (s32) from @g, !tbaa !6)
    MOV32mr $rsi, 1, _, 0, _, $eax :: (store (s32) into `ptr getelementptr (i8, ptr @h, i64 4)`)
    RET64 debug-location !DILocation(line: 1, scope: !{10 + n})
...""")
