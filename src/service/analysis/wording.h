// wording.h: a diagnosis in sentences, the same for `cezve heap` and for an OutOfMemoryError.
#pragma once

#include "service/analysis/diagnosis.h"

// Each of these appends whole lines.
void word_verdict(Text *text, const Diagnosis *diagnosis);
void word_suspect(Text *text, const Diagnosis *diagnosis, const Suspect *suspect);
void word_loaders(Text *text, const LoaderSuspect *loaders);
void word_path(Text *text, const RootPath *path);
