#pragma once

// The sample axis spread over ranks. Link aether::mpi.

#include <aether/algorithm/gather.h>
#include <aether/mpi/allreduce.h>
#include <aether/mpi/collectively.h>
#include <aether/mpi/decompose.h>
#include <aether/mpi/halo.h>
#include <aether/mpi/migrate.h>
#include <aether/mpi/npy.h>
#include <aether/mpi/partition.h>
#include <aether/mpi/reductions.h>
#include <aether/mpi/scatter.h>
