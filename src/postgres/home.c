/* gobble.database_file_id: it outlasts restarts, and differs in any copy of the database's files.
 */
#include "postgres/bridge.h"

#include <fmgr.h>
#include <miscadmin.h>
#include <sys/stat.h>
#include <utils/builtins.h>

PG_FUNCTION_INFO_V1(gobble_database_file_id);

Datum gobble_database_file_id(PG_FUNCTION_ARGS)
{
    (void)fcinfo;

    /* Only initdb writes this one. Crash recovery may write a database's own again. */
    const char *path = "PG_VERSION";
    struct stat status;
    if (stat(path, &status) != 0)
        ereport(ERROR, errcode_for_file_access(), errmsg("cannot look at \"%s\": %m", path));

    PG_RETURN_TEXT_P(cstring_to_text(
        psprintf("%u %llu %lld.%09ld", MyDatabaseId, (unsigned long long)status.st_ino,
                 (long long)status.st_mtim.tv_sec, status.st_mtim.tv_nsec)));
}
