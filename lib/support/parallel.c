#include "lib/support/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

typedef struct {
    ParallelTask *task;
    void *context;
    uint32_t num_items;
    atomic_uint next_item;
} Queue;

typedef struct {
    Queue *queue;
    uint32_t number;
    pthread_t thread;
} Worker;

static void *work(void *argument)
{
    const Worker *worker = argument;
    Queue *queue = worker->queue;
    for (uint32_t item; (item = atomic_fetch_add(&queue->next_item, 1)) < queue->num_items;)
        queue->task(queue->context, worker->number, item);
    return nullptr;
}

void parallel_for(uint32_t num_items, uint32_t num_workers, ParallelTask *task, void *context)
{
    Queue queue = {task, context, num_items, 0};
    Worker *workers = checked_realloc(nullptr, num_workers * sizeof(Worker));
    /* If the system refuses a thread, those that did start do its share. */
    uint32_t started = 1;
    for (; started < MIN(num_workers, num_items); started++) {
        workers[started] = (Worker){.queue = &queue, .number = started};
        if (pthread_create(&workers[started].thread, nullptr, work, &workers[started]))
            break;
    }
    work(&(Worker){.queue = &queue});
    while (--started)
        pthread_join(workers[started].thread, nullptr);
    free(workers);
}

uint32_t available_processors()
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof(allowed), &allowed) ? 1 : (uint32_t)CPU_COUNT(&allowed);
}
