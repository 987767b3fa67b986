#include "gateway/budget.h"

#include <time.h>

#include "common/clock.h"

void budget_init(GbBudget *budget, size_t capacity)
{
    *budget = (GbBudget){
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .freed = PTHREAD_COND_INITIALIZER,
        .capacity = capacity,
    };
}

static bool has_room(const GbBudget *budget, size_t held, size_t amount)
{
    return budget->taken == held || budget->taken + amount <= budget->capacity;
}

bool budget_take(GbBudget *budget, size_t *held, size_t amount, int64_t patience)
{
    int64_t end = clock_now() + patience;
    struct timespec deadline = {end / GB_SECOND, (end % GB_SECOND) * 1000};

    pthread_mutex_lock(&budget->lock);
    int waited = 0;
    while (!has_room(budget, *held, amount) && waited == 0)
        waited = pthread_cond_timedwait(&budget->freed, &budget->lock, &deadline);

    bool granted = has_room(budget, *held, amount);
    if (granted) {
        budget->taken += amount;
        *held += amount;
    }
    pthread_mutex_unlock(&budget->lock);
    return granted;
}

void budget_release(GbBudget *budget, size_t *held)
{
    if (*held == 0)
        return;

    pthread_mutex_lock(&budget->lock);
    budget->taken -= *held;
    *held = 0;
    pthread_cond_broadcast(&budget->freed);
    pthread_mutex_unlock(&budget->lock);
}
