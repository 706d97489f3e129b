// Compiles to MIR the size of a usual lit test.
int scale(int *values, int count, int factor)
{
    int sum = values[0] * factor + 17;
    if (count > 3)
        sum += (values[1] ^ 64) + values[2];
    return sum;
}
