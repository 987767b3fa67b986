#include "postgres/shared_area.h"

#include <miscadmin.h>
#include <storage/dsm_registry.h>

/* A new segment is zeroed. */
static void set_up(void *area)
{
    LWLockInitialize(area, LWLockNewTrancheId());
}

void *shared_area(const char *name, size_t size)
{
    bool found = false;
    LWLock *lock = GetNamedDSMSegment(psprintf("%s %u", name, MyDatabaseId), size, set_up, &found);
    LWLockRegisterTranche(lock->tranche, name);
    return lock;
}
