<?php
// Ciphers on short and long texts, signatures with keys in PEM, certificates, and keys from passwords.
require __DIR__ . '/timing.php';

function round_trips(string $cipher, string $text, int $count): void
{
    $key = str_repeat('k', 32);
    $iv = str_repeat('i', openssl_cipher_iv_length($cipher));
    for ($i = 0; $i < $count; ++$i) {
        $sealed = openssl_encrypt($text, $cipher, $key, OPENSSL_RAW_DATA, $iv, $tag);
        openssl_decrypt($sealed, $cipher, $key, OPENSSL_RAW_DATA, $iv, $tag) === $text or exit(1);
    }
}

function signatures(OpenSSLAsymmetricKey $key, int $count): void
{
    openssl_pkey_export($key, $private);
    $public = openssl_pkey_get_details($key)['key'];
    for ($i = 0; $i < $count; ++$i) {
        openssl_sign("token $i", $signature, $private, 'sha256');
        openssl_verify("token $i", $signature, $public, 'sha256') === 1 or exit(1);
    }
}

$rsa = openssl_pkey_new(['private_key_bits' => 2048]);
$ec = openssl_pkey_new(['ec' => ['curve_name' => 'prime256v1']]);
$request = openssl_csr_new(['commonName' => 'oak.test'], $ec);
$certificates = [];
for ($serial = 0; $serial < 300; ++$serial) {
    openssl_x509_export(openssl_csr_sign($request, null, $ec, 1, null, $serial), $certificates[]);
}

time_case('short_texts', fn () => round_trips('aes-256-gcm', str_repeat('x', 100), 50_000));
time_case('long_texts', fn () => round_trips('aes-256-cbc', str_repeat('x', 4 << 20), 25));
time_case('rsa_signatures', fn () => signatures($rsa, 150));
time_case('ec_signatures', fn () => signatures($ec, 600));
time_case('distinct_certificates', fn () => array_map('openssl_x509_parse', [...$certificates, ...$certificates]));
time_case('pbkdf2', fn () => openssl_pbkdf2('secret', 'salt', 32, 400_000, 'sha256'));
