#pragma once

#include "support/show.h"
