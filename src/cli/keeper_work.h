/* For commands that go to the store themselves, as a keeper does. They need its AWS_* variables. */
#pragma once

#include "cli/command.h"
#include "lifecycle/duty.h"

typedef bool GbKeeperWork(const GbInvocation *invocation, const GbDutyContext *context,
                          GbError *error);

/* Opens the store, and the catalog under this login, for as long as the work takes. */
bool keeper_work_run(const GbInvocation *invocation, const char *login, const char *application,
                     GbKeeperWork *work, GbError *error);
