/* A fixed amount of something, such as memory, that threads take and give back. */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t freed;
    size_t capacity;
    size_t taken;
} GbBudget;

void budget_init(GbBudget *budget, size_t capacity);

/*
 * Adds `amount` to what the caller has in `*held`, waiting up to `patience` microseconds for it.
 * A sole taker is never refused, so that every allowed request can succeed some time.
 */
bool budget_take(GbBudget *budget, size_t *held, size_t amount, int64_t patience);

/* Gives all of `*held` back. */
void budget_release(GbBudget *budget, size_t *held);
