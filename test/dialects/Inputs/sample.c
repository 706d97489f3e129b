/* What random programs lack: inline assembly, vectors, atomics, thread-local data, computed jumps. */
typedef float Floats __attribute__((vector_size(16)));
typedef short Shorts __attribute__((vector_size(16)));

#if defined(__AMDGCN__)
#define INT_REG "v"
#define FLOAT_REG "v"
#elif defined(__powerpc__)
#define INT_REG "b"
#define FLOAT_REG "f"
#else
#define INT_REG "r"
#define FLOAT_REG "x"
#endif

extern int consume(const int *values, long count);
int counter;

int with_assembly(int a, long b, float c)
{
    __asm__("; %0 %1" : "=" INT_REG(a) : INT_REG(b));
    __asm__ volatile("; %0 %1" : "+" FLOAT_REG(c) : INT_REG(a), "i"(7));
#ifndef __AMDGCN__
    __asm__ volatile("; %0" : "+m"(counter) : : "memory", "cc");
#endif
    return a + (int)c;
}

Floats blend(Floats a, Floats b, float c)
{
    a[2] = c < b[1] ? c : a[0];
    return a * b + __builtin_shufflevector(a, b, 0, 5, 2, 7);
}

Shorts replace_lane(Shorts a, short b)
{
    a[3] = (short)(b + a[6]);
    return a >> 2;
}

int count_bits(unsigned long long a, unsigned b)
{
    return __builtin_clzll(a) + __builtin_ctz(b) + __builtin_popcount(b) + (int)(a / b);
}

int bump(int *shared, int expected)
{
    __atomic_compare_exchange_n(shared, &expected, 1, 0, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    return __atomic_fetch_add(&counter, expected, __ATOMIC_ACQUIRE);
}

int choose(int which, int a)
{
    int values[40];
    for (int i = 0; i < 40; i++)
        values[i] = a * i;
    switch (which) {
    case 0:
        return consume(values, 3);
    case 1:
        return values[a & 31];
    case 2:
        return a / 7;
    case 3:
        return consume(values + 1, a) + 1;
    case 4:
        return consume(&counter, 1);
    default:
        return -1;
    }
}

#ifndef __AMDGCN__
static _Thread_local int own;
extern _Thread_local int foreign;

int threads(int a)
{
    own += a;
    return own + foreign;
}

int interpret(const unsigned char *code)
{
    static void *const steps[] = {&&add, &&twice, &&stop};
    int value = 0;
    goto *steps[*code++];
add:
    value++;
    goto *steps[*code++];
twice:
    value *= 2;
    goto *steps[*code++];
stop:
    return value;
}
#endif
