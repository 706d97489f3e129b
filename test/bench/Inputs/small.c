// Compiles to MIR the size of a usual lit test.
int scale(int *values, int factor)
{
    return values[0] * factor + (values[1] ^ 64) + 17;
}
