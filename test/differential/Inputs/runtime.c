/* Linked with each csmith program that is run. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>

static uint64_t checksum;

/* Some programs never end. The limit is on processor time, so a busy machine does not trip it. */
void begin_program(void)
{
    long milliseconds = atol(getenv("TIME_LIMIT_MS"));
    struct itimerval limit = {.it_value = {milliseconds / 1000, milliseconds % 1000 * 1000}};
    setitimer(ITIMER_VIRTUAL, &limit, NULL);
}

void note_value(uint64_t value)
{
    checksum = (checksum ^ value) * 0x100000001b3 + 1;
}

void end_program(void)
{
    printf("checksum %016" PRIx64 "\n", checksum);
}
