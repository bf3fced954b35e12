/* Looking things up in the library's tables of stages and options. */
#ifndef CLI_DATA_STAGES_H
#define CLI_DATA_STAGES_H

#include "base/common.h"

/* Takes hyphens for underscores, and any letter case. Gives nullptr for an unknown name. */
const ica_stage *stage_find(const char *name);

/* False for a stage of nullptr. */
bool stage_reads(const ica_stage *stage, const char *key);

/* nullptr for an unknown key. */
const ica_option *option_find(const char *key);

bool setting_is_default(const ica_setting *setting);

/* What to call a stage in a report. */
const char *stage_title(const char *name);

/* The stages of a kind, as in "whiten|local-rpca". The result is the caller's. */
char *stage_names(ica_stage_kind kind);

/* A key or a name of the library's as a user types it. The result is the caller's. */
char *hyphenated(const char *key);

#endif
