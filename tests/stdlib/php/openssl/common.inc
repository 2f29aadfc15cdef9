<?php
set_error_handler(function (int $level, string $message): bool {
    if (error_reporting() & $level) echo "! $message\n";
    return true;
});

function show(Closure ...$steps): void {
    foreach ($steps as $step) {
        try {
            echo json_encode($step(), JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE), "\n";
        } catch (Throwable $error) {
            echo $error::class, ': ', $error->getMessage(), "\n";
        }
    }
}

function public_side(OpenSSLAsymmetricKey $key): string {
    return openssl_pkey_get_details($key)['key'];
}

function ec_key(): OpenSSLAsymmetricKey {
    return openssl_pkey_new(['ec' => ['curve_name' => 'prime256v1']]);
}

// An RSA key, and a certificate that it has signed for itself.
function identity(string $name): array {
    $key = openssl_pkey_new(['private_key_bits' => 1024]);
    $options = ['config' => 'test.cnf'];
    return [$key, openssl_csr_sign(openssl_csr_new(['CN' => $name], $key, $options), null, $key, 2, $options)];
}
