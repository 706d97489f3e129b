@total = dso_local addrspace(1) global i64 0

declare i64 @other(i32)
declare i32 @llvm.ctlz.i32(i32, i1)

define i64 @f(i32 %a, i64 %b) {
  %zeros = call i32 @llvm.ctlz.i32(i32 %a, i1 true)
  %result = call i64 @other(i32 %zeros)
  %sum = add i64 %result, %b
  %is_zero = icmp eq i64 %sum, 0
  br i1 %is_zero, label %done, label %keep
keep:
  store i64 %sum, i64 addrspace(1)* @total
  br label %done
done:
  ret i64 %sum
}
