// The openssl extension in engines that a host has set up.
#include "tests/support/engine_fixture.h"

namespace embed_test {
namespace {

using EmbeddedOpenssl = EngineTest;

TEST_F(EmbeddedOpenssl, TlsAloneDoesNotClaimTheExtension) {
  constexpr std::string_view ask =
      "echo json_encode([extension_loaded('openssl'), defined('OPENSSL_VERSION_NUMBER')]);";
  engine = Engine(capturing({.modules = {modules::tls()}}));
  EXPECT_EQ(run(ask), "[false,false]");
  engine = Engine(capturing({.modules = {modules::openssl()}}));
  EXPECT_EQ(run(ask), "[true,true]");
}

TEST_F(EmbeddedOpenssl, FilesNeedTheirGrants) {
  engine = Engine(capturing({.working_folder = ".", .modules = {modules::openssl()}}));
  EXPECT_EQ(run(R"php(
    $options = ['private_key_type' => OPENSSL_KEYTYPE_ED25519];
    $key = openssl_pkey_new($options);
    echo json_encode([(bool) $key, openssl_pkey_new($options + ['config' => 'tests/stdlib/php/openssl/test.cnf']),
                      openssl_error_string(), @openssl_pkey_export_to_file($key, 'never.key')]);
  )php"),
            R"([true,false,"error:8000000D:system library::Permission denied",false])");
}

TEST_F(EmbeddedOpenssl, EnginesShareNoErrorsOrIdentifiers) {
  const Options options{.grants = {.read = {"tests"}}, .working_folder = ".", .modules = {modules::openssl()}};
  Engine other(options);
  ASSERT_TRUE(other.eval<void>(R"php(
    openssl_pkey_new(['private_key_type' => OPENSSL_KEYTYPE_ED25519, 'config' => 'tests/stdlib/php/openssl/test.cnf']);
    openssl_x509_parse('none');
  )php"));
  engine = Engine(capturing(options));
  EXPECT_EQ(run("var_dump(openssl_error_string()); $key = openssl_pkey_new(['ed25519' => []]);"
                "openssl_csr_new(['shoeSize' => '9'], $key);"),
            "bool(false)\n[openssl_csr_new(): dn: shoeSize is not a recognized name]");
}

TEST_F(EmbeddedOpenssl, LongWorkEndsWithTheTimeLimit) {
  for (const char* code :
       {"openssl_pbkdf2('a', 'b', 99, 2 ** 31 - 1);", "openssl_pkey_new(['private_key_bits' => 8192]);",
        "openssl_pkey_new(['private_key_bits' => 4096, 'private_key_type' => OPENSSL_KEYTYPE_DH]);"}) {
    engine = Engine(capturing({.time_limit = 20ms, .modules = {modules::openssl()}}));
    const Result<void> result = engine.eval<void>(code);
    ASSERT_FALSE(result) << code;
    EXPECT_EQ(result.error().kind, Kind::TimeLimit) << code;
  }
}

}  // namespace
}  // namespace embed_test
