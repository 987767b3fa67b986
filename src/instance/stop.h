/* Stopping an instance from outside its supervisor. */
#pragma once

#include "instance/instance.h"

/* Returns once the supervisor and every role have gone. */
bool instance_stop(const GbInstance *instance, GbError *error);

/* The same for roles that have outlived their supervisor. */
bool instance_stop_orphans(const GbInstance *instance, GbError *error);
