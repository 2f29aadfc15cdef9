// The modules that a host gets without asking, and those of its own.
#include <gtest/gtest.h>

#include "minphp/engine.h"
#include "vm/sdk/module.h"

namespace minphp {
namespace {

std::int64_t answer(Call& /*call*/) { return 42; }

template <const auto& functions>
struct ModuleOf {
  static constexpr Builtins builtins{.functions = functions};
  static constexpr std::array parts{&builtins};
  static constexpr Module tables{"own", parts};
  static constexpr api::Module entry{{.stamp = build_stamp, .name = "own", .tables = &tables}};
};

constexpr auto new_name = builtin_table(builtin<answer>("answer(): int"));
constexpr auto new_name_again = builtin_table(builtin<answer>("Answer(): int"));
constexpr auto standard_name = builtin_table(builtin<answer>("strrev(): int"));

std::string refusal_of(std::vector<const api::Module*> modules) {
  try {
    const api::Engine engine({.modules = std::move(modules)});
  } catch (const api::Exception& exception) {
    return exception.error().message;
  }
  return {};
}

TEST(Modules, ThatTheProgramLoadsOnFirstUseAreInEveryEngine) {
  EXPECT_EQ(*api::Engine().eval<std::string>(R"php(
    return filter_var('7', FILTER_VALIDATE_INT) . token_name(T_ECHO) . escapeshellarg('a') . password_algos()[0]
      . new ReflectionFunction('strrev')->getExtensionName();
  )php"),
            "7T_ECHO'a'2ystandard");
}

TEST(Modules, ThatACoreHostWouldAddChangeNothingInTheFullLibrary) {
  const char* const count = "return count(get_defined_functions()['internal']);";
  EXPECT_EQ(*api::Engine({.modules = {api::modules::pcre(), api::modules::hash()}}).eval<int>(count),
            *api::Engine().eval<int>(count));
}

TEST(Modules, OfTheHostsOwnAreFoundAndListed) {
  api::Engine engine({.modules = {&ModuleOf<new_name>::entry}});
  EXPECT_EQ(*engine.eval<int>("return ANSWER();"), 42);
  EXPECT_TRUE(*engine.eval<bool>("return in_array('answer', get_defined_functions()['internal']);"));
  EXPECT_EQ(*engine.eval<std::string>("return new ReflectionFunction('answer')->getExtensionName();"), "own");
  EXPECT_FALSE(*api::Engine().eval<bool>("return function_exists('answer') || extension_loaded('own');"));
}

TEST(Modules, WithANameThatIsTakenAreRefused) {
  EXPECT_EQ(refusal_of({&ModuleOf<standard_name>::entry}), "Cannot use the module \"own\": the name strrev is taken");
  EXPECT_EQ(refusal_of({&ModuleOf<new_name>::entry, &ModuleOf<new_name_again>::entry}),
            "Cannot use the module \"own\": the name Answer is taken");
}

TEST(Modules, ForAnotherBuildAreRefusedByTheirStampAlone) {
  const auto refusal_for = [](BuildStamp stamp) {
    const api::Module module{{.stamp = stamp}};
    return refusal_of({&module});
  };
  EXPECT_EQ(refusal_for({"0.0.1", build_stamp.headers, build_stamp.layouts}),
            "Cannot use a module: it was built for minphp 0.0.1, and this is " MINPHP_VERSION);
  EXPECT_EQ(refusal_for({build_stamp.version, "other", build_stamp.layouts}),
            "Cannot use a module: it was built against the headers of another copy of minphp " MINPHP_VERSION);
  EXPECT_EQ(refusal_for({build_stamp.version, build_stamp.headers, 0}),
            "Cannot use a module: it was built with options that lay out the engine's classes differently, such as a "
            "sanitizer");
}

}  // namespace
}  // namespace minphp
