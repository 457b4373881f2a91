#pragma once

#include <aether/array/array.h>
#include <aether/array/erase_if.h>
#include <aether/array/gather.h>
#include <aether/copy/copy.h>
#include <aether/core/broadcast.h>
#include <aether/core/dispatch.h>
#include <aether/core/make_view.h>
#include <aether/core/may_alias.h>
#include <aether/core/permute.h>
#include <aether/core/read_only.h>
#include <aether/core/reshape.h>
#include <aether/core/slice.h>
#include <aether/core/with_extents.h>
#include <aether/exec/parallel_for.h>
#include <aether/exec/parallel_reduce.h>
#include <aether/memory/chunk.h>
