/* All that a test needs: CMocka, the library, a fixture, plain matrix algebra and planted data. */
#ifndef SUPPORT_H
#define SUPPORT_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>
#include <ica/ica.h>

#include "algebra.h"
#include "assertions.h"
#include "fixture.h"
#include "oracles.h"
#include "planted.h"
#include "recipes.h"

#define COUNT(items) ((int)(sizeof(items) / sizeof *(items)))

#endif
