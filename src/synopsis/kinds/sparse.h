/* One filter for the presence and the values of all the paths that have no summary of their own. */
#pragma once

#include "synopsis/kind.h"

/* False for a path that ought to have its own summary, about which this one knows nothing. */
bool sparse_covers(const GbSummary *summary, GbBytes path);

/* Whether the summary proves that no row has the path. */
bool sparse_lacks(const GbSummary *summary, GbBytes path);
