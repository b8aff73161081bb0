#ifndef VECSCALE_ANALYSIS_RENDER_H
#define VECSCALE_ANALYSIS_RENDER_H

#include "scaling.h"

#include <stdio.h>

void render_text(const Scaling *scaling, FILE *out);
void render_csv(const Scaling *scaling, FILE *out);
void render_json(const Scaling *scaling, FILE *out);

#endif
