#include "library.h"

#include <bit>

namespace aether::hdf5::detail {
namespace {

std::recursive_mutex& library_mutex() {
  static auto& mutex = *new std::recursive_mutex;
  return mutex;
}

std::string member_name(const Subject& hdf5, hid_t type, unsigned member) {
  const Turn turn;
  const std::unique_ptr<char, decltype(&H5free_memory)> name(H5Tget_member_name(type, member),
                                                             H5free_memory);
  if (!name) hdf5.refuse({"has a damaged type"});
  return name.get();
}

bool has_members(const Subject& hdf5, hid_t type, std::string_view first, std::string_view second) {
  return hdf5(H5Tget_nmembers, type) == 2 && member_name(hdf5, type, 0) == first &&
         member_name(hdf5, type, 1) == second;
}

}  // namespace

Turn::Turn() : lock_(library_mutex()) {
  H5Eget_auto2(H5E_DEFAULT, &handler_, &handlerData_);
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

Turn::~Turn() { H5Eset_auto2(H5E_DEFAULT, handler_, handlerData_); }

Id::~Id() {
  if (id_ < 0) return;
  const Turn turn;
  H5Idec_ref(id_);
}

Subject::Subject(const char* function, const std::filesystem::path& path, const std::string& object,
                 const Bytes* source)
    : Bytes(function, object.empty() ? path.string() : path.string() + ":" + object),
      source_(source) {
  (*this)(H5open);
}

void Subject::fail() const {
  std::string reason;
  const auto innermost = [](unsigned depth, const H5E_error2_t* error, void* text) -> herr_t {
    if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(text) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, innermost, &reason);
  std::ranges::replace(reason, '\n', ' ');
  if (source_ != nullptr) refuse({"cannot be read, and may be damaged: ", reason});
  throw std::runtime_error(cannot("write") + ": " + reason);
}

Id Subject::space(std::span<const index_t> shape) const {
  if (shape.empty()) return (*this)(H5Screate, H5S_SCALAR);
  return (*this)(H5Screate_simple, static_cast<int>(shape.size()), dimensions(shape).data(),
                 nullptr);
}

void Subject::select(hid_t space, std::span<const index_t> corner,
                     std::span<const index_t> extents) const {
  if (corner.empty()) return;
  const Dimensions once(corner.size(), 1);
  (*this)(H5Sselect_hyperslab, space, H5S_SELECT_SET, dimensions(corner).data(), nullptr,
          once.data(), dimensions(extents).data());
}

bool Subject::exists(hid_t file, const std::string& name) const {
  checkName(name);
  std::filesystem::path way = "/";
  for (const auto& step : std::filesystem::path(name).relative_path()) {
    if (step.empty() || step == ".") continue;
    const Id parent = (*this)(H5Oopen, file, way.c_str(), H5P_DEFAULT);
    if ((*this)(H5Iget_type, parent) != H5I_GROUP ||
        (*this)(H5Lexists, parent, step.c_str(), H5P_DEFAULT) == 0)
      return false;
    way /= step;
  }
  return true;
}

void Subject::checkName(const std::string& name) const {
  if (name.empty() || name.find('\0') != std::string::npos)
    aether::detail::refuse(function(), {"a name is empty, or holds a null character"});
}

Id stored_type(const Subject& hdf5, DLDataType dtype, bool swapped) {
  const std::size_t size = dtype.bits / 8;
  if (dtype.code == kDLBool) {
    Id truth = hdf5(H5Tenum_create, H5T_NATIVE_INT8);
    for (const std::int8_t value : {0, 1})
      hdf5(H5Tenum_insert, truth, value == 0 ? "FALSE" : "TRUE", &value);
    return truth;
  }
  if (dtype.code == kDLComplex) {
    const Id part =
        stored_type(hdf5, {kDLFloat, static_cast<std::uint8_t>(dtype.bits / 2), 1}, swapped);
    Id pair = hdf5(H5Tcreate, H5T_COMPOUND, size);
    hdf5(H5Tinsert, pair, "r", 0, part);
    hdf5(H5Tinsert, pair, "i", size / 2, part);
    return pair;
  }
  const hid_t with_sign[] = {H5T_NATIVE_INT8, H5T_NATIVE_INT16, H5T_NATIVE_INT32, H5T_NATIVE_INT64};
  const hid_t without[] = {H5T_NATIVE_UINT8, H5T_NATIVE_UINT16, H5T_NATIVE_UINT32,
                           H5T_NATIVE_UINT64};
  const hid_t real = size == 8 ? H5T_NATIVE_DOUBLE : H5T_NATIVE_FLOAT;
  Id type =
      hdf5(H5Tcopy, dtype.code == kDLFloat
                        ? real
                        : (dtype.code == kDLInt ? with_sign : without)[std::countr_zero(size)]);
  if (dtype.code == kDLFloat && size == 2) {
    hdf5(H5Tset_fields, type, 15, 10, 5, 0, 10);
    hdf5(H5Tset_size, type, size);
    hdf5(H5Tset_ebias, type, 15);
  }
  if (swapped)
    hdf5(H5Tset_order, type,
         std::endian::native == std::endian::little ? H5T_ORDER_BE : H5T_ORDER_LE);
  return type;
}

DLDataType dtype_for(const Subject& hdf5, hid_t type) {
  const std::size_t size = hdf5(H5Tget_size, type);
  const auto of_size = [](int code, std::size_t bytes) {
    return DLDataType{static_cast<std::uint8_t>(code),
                      static_cast<std::uint8_t>(8 * std::bit_ceil(bytes)), 1};
  };
  const H5T_class_t kind = hdf5(H5Tget_class, type);
  if (kind == H5T_INTEGER && size <= 8)
    return of_size(hdf5(H5Tget_sign, type) == H5T_SGN_NONE ? kDLUInt : kDLInt, size);
  if (kind == H5T_FLOAT && size <= 8) {
    // The smallest type whose exponents reach as far.
    const std::size_t bias = hdf5(H5Tget_ebias, type);
    return of_size(kDLFloat, std::max<std::size_t>(size, bias <= 15 ? 2 : bias <= 127 ? 4 : 8));
  }
  if (kind == H5T_ENUM) {
    return size == 1 && has_members(hdf5, type, "FALSE", "TRUE")
               ? of_size(kDLBool, 1)
               : dtype_for(hdf5, Id(hdf5(H5Tget_super, type)));
  }
  if (kind == H5T_COMPOUND && has_members(hdf5, type, "r", "i")) {
    const Id real = hdf5(H5Tget_member_type, type, 0U);
    const DLDataType part = dtype_for(hdf5, real);
    if (part.code == kDLFloat && hdf5(H5Tequal, real, Id(hdf5(H5Tget_member_type, type, 1U))) > 0) {
      return of_size(kDLComplex, std::max(part.bits / 4, 8));
    }
  }
  const char* const what = kind == H5T_STRING      ? "strings"
                           : kind == H5T_COMPOUND  ? "a structured type"
                           : kind == H5T_REFERENCE ? "references"
                           : kind == H5T_VLEN      ? "lists of varying length"
                           : kind == H5T_ARRAY     ? "an array type"
                           : kind == H5T_INTEGER || kind == H5T_FLOAT
                               ? "numbers of more than 64 bits"
                               : "a type other than numbers";
  hdf5.refuse({"holds ", what, ", which Aether does not load"});
}

}  // namespace aether::hdf5::detail
