/* Advice in words and figures: a sentence for each change that is chosen, and for each that is not.
 */
#pragma once

#include "optimizer/choose.h"

GbAdvice describe(const GbStudy *study, GbProspects prospects);
