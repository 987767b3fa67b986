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

static size_t held_by_tenant(const GbBudget *budget, int64_t tenant_id)
{
    size_t held = 0;
    for (const GbHolding *holding = budget->holdings; holding; holding = holding->next)
        held += holding->tenant_id == tenant_id ? holding->amount : 0;
    return held;
}

static bool has_room(const GbBudget *budget, const GbHolding *holding, size_t amount)
{
    size_t wanted = budget->taken + amount;
    if (budget->taken == holding->amount || wanted <= budget->capacity - (budget->capacity / 4))
        return true;
    if (wanted > budget->capacity || !holding->has_neighbours)
        return wanted <= budget->capacity;

    size_t held = held_by_tenant(budget, holding->tenant_id);
    return held == holding->amount || held + amount <= budget->capacity / 8;
}

bool budget_take(GbBudget *budget, GbHolding *holding, size_t amount, int64_t patience)
{
    int64_t end = clock_now() + patience;
    struct timespec deadline = {end / GB_SECOND, (end % GB_SECOND) * 1000};

    pthread_mutex_lock(&budget->lock);
    int waited = 0;
    while (!has_room(budget, holding, amount) && waited == 0)
        waited = pthread_cond_timedwait(&budget->freed, &budget->lock, &deadline);

    bool granted = has_room(budget, holding, amount);
    if (granted && amount > 0) {
        if (holding->amount == 0) {
            holding->next = budget->holdings;
            budget->holdings = holding;
        }
        budget->taken += amount;
        holding->amount += amount;
    }
    pthread_mutex_unlock(&budget->lock);
    return granted;
}

void budget_release(GbBudget *budget, GbHolding *holding)
{
    if (holding->amount == 0)
        return;

    pthread_mutex_lock(&budget->lock);
    GbHolding **link = &budget->holdings;
    while (*link != holding)
        link = &(*link)->next;
    *link = holding->next;

    budget->taken -= holding->amount;
    holding->amount = 0;
    pthread_cond_broadcast(&budget->freed);
    pthread_mutex_unlock(&budget->lock);
}
