/* For commands that go to the store themselves, as a keeper does. They need its AWS_* variables. */
#pragma once

#include "cli/command.h"
#include "lifecycle/duty.h"

typedef struct {
    const char *login;
    const char *application;
    bool (*take)(void *state, const GbDutyContext *context, GbError *error);
    void *state;
} GbKeeperWork;

/* Opens the store, and the catalog of the work's login, for as long as the work takes. */
bool keeper_work_run(const GbInvocation *invocation, GbKeeperWork work, GbError *error);

/* The same for the catalog that has the tenant or, if that is NULL, for each in turn. */
bool keeper_work_run_for(const GbInvocation *invocation, const char *tenant, GbKeeperWork work,
                         GbError *error);
