/* Listing a prefix of an S3 bucket: its objects, and its unfinished multipart uploads. */
#pragma once

#include "store/store.h"

/* The driver's `list`, for a GbS3Client. */
bool s3_list(void *client, GbListVisitor *visit, void *context, GbIo *io, GbError *error);
