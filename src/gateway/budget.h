/*
 * A fixed amount of something, such as memory, that threads take and give back. Where there are
 * several tenants, its last quarter is only for those that hold little.
 */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* What one taker has. It must not move while that is anything. */
typedef struct GbHolding {
    int64_t tenant_id;
    bool has_neighbours;
    size_t amount;
    struct GbHolding *next;
} GbHolding;

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t freed;
    size_t capacity;
    size_t taken;
    GbHolding *holdings;
} GbBudget;

void budget_init(GbBudget *budget, size_t capacity);

/*
 * Adds `amount` to the holding, waiting up to `patience` microseconds for it. A sole taker is never
 * refused, so that every allowed request can succeed some time.
 */
bool budget_take(GbBudget *budget, GbHolding *holding, size_t amount, int64_t patience);

/* Gives all of the holding back. */
void budget_release(GbBudget *budget, GbHolding *holding);
