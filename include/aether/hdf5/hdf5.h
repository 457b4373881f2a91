#pragma once

#include <aether/hdf5/file.h>
#include <aether/hdf5/series.h>
