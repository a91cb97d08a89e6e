#include "tool/fix/safety.h"

#include "tool/project/files.h"

#include "llvm/ADT/STLExtras.h"

namespace cuvet::fix {

Range Safety::ApiCall::argument(Role role) const {
  const std::optional<size_t> index = api->find(role);
  return index && *index < arguments.size() ? arguments[*index] : Range();
}

bool Safety::failureExits(size_t call) const {
  return checkers.failureExits(body, call) && locals.isPlainHostCode();
}

std::optional<Safety::ApiCall> Safety::fatalCallOf(Range argument) const {
  const size_t name = tokens.calleeAround(argument.begin);
  ApiCall call{findApi(tokens[name])};
  if (!call.api || !failureExits(name))
    return std::nullopt;
  call.arguments = tokens.split(tokens.inside(name + 1), ",");
  const auto blamed = llvm::find_if(
      call.arguments, [&](Range other) { return tokens.withoutCasts(other) == argument; });
  call.blamed = blamed - call.arguments.begin();
  return blamed == call.arguments.end() ? std::nullopt : std::optional(call);
}

std::array<std::optional<OperandSlot>, 2> Safety::slotsOf(const ApiCall &call) const {
  // In the order of `Direction`, whose next value is `Inferred`.
  static constexpr llvm::StringLiteral kKinds[] = {"cudaMemcpyHostToHost", "cudaMemcpyHostToDevice",
                                                   "cudaMemcpyDeviceToHost",
                                                   "cudaMemcpyDeviceToDevice"};
  static_assert(std::size(kKinds) == static_cast<size_t>(Direction::Inferred));
  Direction direction = call.api->direction;
  if (const Range kind = call.argument(Role::Kind); kind.size() == 1)
    direction = static_cast<Direction>(llvm::find(kKinds, tokens[kind.begin]) - kKinds);
  return {destinationOf(*call.api, direction), sourceOf(*call.api, direction)};
}

Space Safety::spaceOf(const ApiCall &call, OperandSlot slot) const {
  return slot.index < call.arguments.size() ? locals.spaceOf(call.arguments[slot.index])
                                            : Space::Unknown;
}

bool Safety::isOnWrongSide(const ApiCall &call, OperandSlot slot) const {
  // The device can reach registered memory, and on some systems all memory.
  return slot.side == Side::Device && isPageable(spaceOf(call, slot)) &&
         !definitions.programMentions({"cudaHostRegister", "cuMemHostRegister",
                                       "pageableMemoryAccess", "cudaDevAttrPageableMemoryAccess",
                                       "CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS"});
}

/// Whether it is a product that exceeds a pointer's size, or that counts numbers. Where the device
/// can reach all memory, a copy of the pointer's own bytes works.
bool Safety::cannotBeOnePointer(Range size) const {
  size = tokens.withoutParentheses(size);
  if (tokens.has(size, {"+", "-", "/", "%", "?", "<", ">", "&", "|", "^", ","}))
    return false;
  uint64_t known = 1;
  bool ofNumbers = false;
  bool counted = false;
  for (const Range factor : tokens.split(size, "*")) {
    if (uint64_t number = 0; factor.size() == 1 && !tokens[factor.begin].getAsInteger(0, number)) {
      known *= number;
    } else if (factor.size() == 4 && tokens[factor.begin] == "sizeof" &&
               tokens.is(factor.begin + 2, {"float", "double", "int"})) {
      known *= tokens[factor.begin + 2] == "double" ? sizeof(double) : sizeof(int);
      ofNumbers = true;
    } else {
      counted = true;
    }
  }
  return known > kPointerBytes || (ofNumbers && counted);
}

bool Safety::ofAddress(Range operand) const {
  const std::optional<ApiCall> call = fatalCallOf(operand);
  if (!call || operand.size() != 2)
    return false;
  // Unlike its address, a pointer to const or volatile needs a C cast to become a `void *`.
  const Range argument = tokens.withoutParentheses(call->arguments[call->blamed]);
  if (tokens[argument.begin] != "(" && !locals.hasFixedType(operand.begin + 1))
    return false;
  if (call->api->effect == Effect::Release)
    return locals.spaceOf(operand) == Space::Stack;
  return (cannotBeOnePointer(call->argument(Role::Width)) ||
          cannotBeOnePointer(call->argument(Role::Height))) &&
         llvm::any_of(slotsOf(*call), [&](const std::optional<OperandSlot> &slot) {
           return slot && slot->index == call->blamed && isOnWrongSide(*call, *slot);
         });
}

bool Safety::ofSymbol(Range operand, llvm::StringRef symbol) const {
  // The overload that takes the symbol's address is called after a cast, in C, and where only
  // cuda_runtime_api.h is included.
  if (tokens[operand.begin] == "&" && project::kindOf(body.code.path()) != project::FileKind::Cuda)
    return false;
  const std::optional<ApiCall> call = fatalCallOf(operand);
  return call && call->arguments[call->blamed] == operand &&
         locals.isSymbol(symbol.substr(symbol.rfind(':') + 1));
}

bool Safety::ofKind(Range kind) const {
  const std::optional<ApiCall> call = fatalCallOf(kind);
  if (!call)
    return false;
  // Only a reversed kind is never meant. With one operand wrong, the copy often works, and host
  // memory may be within the device's reach by means that the text does not show.
  const auto [to, from] = slotsOf(*call);
  const auto isReversed = [&](OperandSlot device, OperandSlot host) {
    return isOnWrongSide(*call, device) && host.side == Side::Host &&
           spaceOf(*call, host) == Space::Device;
  };
  return to && from && (isReversed(*to, *from) || isReversed(*from, *to));
}

bool Safety::ofRelease(size_t wrong, Range operand, llvm::StringRef right) const {
  const std::string &file = body.code.path();
  if (operand.size() != 1 || locals.allocationOf(operand.begin) == Space::Unknown ||
      definitions.mayRedefine(file, right))
    return false;
  if (tokens[wrong] == "free")
    return !definitions.mayRedefine(file, "free");
  // A checker that ends in an `if` has taken the `else` after it, and may go with the edit.
  const size_t next = tokens.wholeCall(wrong).end + 2;
  return findApi(tokens[wrong]) && failureExits(wrong) && tokens[next] != "else" &&
         (findApi(right) || canSpare(tokens.wholeCall(wrong).begin - 2));
}

/// Whether a build with -Werror survives the loss of the checker's call at this token.
bool Safety::canSpare(size_t checker) const {
  // A use around another release may go in the same run.
  const auto stays = [&](size_t use) {
    const Api *api = findApi(tokens[use + 2]);
    return use != checker && tokens[use + 3] == "(" && !(api && api->effect == Effect::Release) &&
           !body.code.isOptional(tokens.offsetOf(use), tokens.offsetOf(checker));
  };
  return !checkers.describe(body.code.path(), tokens[checker]).internal ||
         llvm::any_of(body.code.usesOf(tokens[checker]), stays);
}

} // namespace cuvet::fix
