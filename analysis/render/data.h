/* What the JSON reports share. */
#ifndef VECSCALE_ANALYSIS_DATA_H
#define VECSCALE_ANALYSIS_DATA_H

#include "core/fields.h"
#include "model/samples.h"

void put_sentences(Json *json, const char *key, const Sentences *sentences);

/* As the next item of an array. */
void put_object(Json *json, const Field *fields, const void *object);

#endif
