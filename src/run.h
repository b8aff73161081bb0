#ifndef VECSCALE_RUN_H
#define VECSCALE_RUN_H

#include "request.h"
#include "session.h"

/* Collective. `vecscale run`: the loop over cases. Whatever can be checked is checked first. */
Status run(const Session *session, const Request *request);

#endif
