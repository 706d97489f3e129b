/* Stands in for csmith's own header. It needs no C library, so a program compiles for any target,
 * and it leaves the checksum to runtime.c, so the code under test is mostly the program's own. */
#include <float.h>
#include <limits.h>
#include <stdint.h>

#define STATIC static
#define UNDEFINED(value) (value)
#define LOG_INDEX
#define LOG_EXEC
#define FUNC_NAME(name) (safe_##name)
#define fabs __builtin_fabs
#define fabsf __builtin_fabsf
#include <safe_math.h>

void begin_program(void);
void note_value(uint64_t value);
void end_program(void);

#define platform_main_begin() begin_program()
#define platform_main_end(checksum, verbose) end_program()
#define transparent_crc(value, name, verbose) note_value(value)
#define crc32_gentab()
#define printf(...) (void)0

/* With private globals, the optimiser would reduce most programs to a few constants. */
#define static
