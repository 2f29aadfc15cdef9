--TEST--
Keys of every type: making, exporting, signing, sealing and deriving
--FILE--
<?php
require 'common.inc';
$kinds = ['rsa' => ['private_key_bits' => 1024], 'dsa' => ['private_key_type' => OPENSSL_KEYTYPE_DSA, 'private_key_bits' => 1024],
          'ec' => ['private_key_type' => OPENSSL_KEYTYPE_EC, 'curve_name' => 'secp384r1'],
          'ed25519' => ['private_key_type' => OPENSSL_KEYTYPE_ED25519], 'ed448' => ['ed448' => []]];
foreach ($kinds as $kind => $options) {
    $key = $keys[$kind] = openssl_pkey_new($options);
    $details = openssl_pkey_get_details($key);
    openssl_pkey_export($key, $locked, 'secret');
    $algorithm = $kind[1] === 'd' ? 0 : 'sha256';
    openssl_sign('oak', $signature, [$locked, 'secret'], $algorithm);
    $rebuilt = openssl_pkey_new([$kind => $details[$kind]]);
    show(fn () => [$details['type'], $details['bits'], array_keys($details), array_keys($details[$kind]), strtok($locked, "\n"),
                   openssl_verify('oak', $signature, $details['key'], $algorithm), openssl_verify('ash', $signature, $details['key'], $algorithm),
                   openssl_pkey_get_details($rebuilt) === $details, openssl_pkey_get_private($locked), openssl_get_privatekey($locked, 'wrong')]);
}

['rsa' => $rsa, 'ec' => $ec] = $keys;
$public = openssl_get_publickey(public_side($rsa));
openssl_pkey_export_to_file($rsa, 'rsa.key');
show(
    fn () => [openssl_public_encrypt('oak', $sealed, $public, OPENSSL_PKCS1_OAEP_PADDING, 'sha256'),
              openssl_private_decrypt($sealed, $plain, 'file://rsa.key', OPENSSL_PKCS1_OAEP_PADDING, 'sha256'), $plain,
              openssl_private_decrypt($sealed, $plain, $rsa, OPENSSL_PKCS1_OAEP_PADDING)],
    fn () => [openssl_private_encrypt('oak', $sealed, $rsa), openssl_public_decrypt($sealed, $plain, $public), $plain],
    fn () => [openssl_sign('oak', $signature, $rsa, 'sha256', OPENSSL_PKCS1_PSS_PADDING),
              openssl_verify('oak', $signature, $public, 'sha256', OPENSSL_PKCS1_PSS_PADDING), openssl_verify('oak', $signature, $public, 'sha256')],
    fn () => [openssl_seal('oak', $sealed, $envelopes, [$public, $public], 'aes-128-cbc', $iv),
              openssl_open($sealed, $plain, $envelopes[1], $rsa, 'aes-128-cbc', $iv), $plain],
    fn () => openssl_seal('oak', $sealed, $envelopes, [$public], 'aes-128-cbc'),
    fn () => openssl_seal('oak', $sealed, $envelopes, [$public, 'none'], 'aes-128-cbc', $iv),
    fn () => openssl_open('oak', $plain, 'envelope', $rsa, 'aes-128-cbc'),
    fn () => openssl_sign('oak', $signature, $public),
    fn () => openssl_sign('oak', $signature, $rsa, 99),
    fn () => openssl_sign('oak', $signature, $ec, 'sha256', OPENSSL_PKCS1_PSS_PADDING),
    fn () => openssl_pkey_get_public($rsa),
    fn () => openssl_pkey_get_public('file://rsa.key'),
    fn () => openssl_pkey_get_private([$rsa]),
    fn () => openssl_pkey_new(['private_key_bits' => 100]),
    fn () => openssl_pkey_new(['ec' => ['curve_name' => 'none']]),
    fn () => [@openssl_pkey_free($rsa), @openssl_free_key($rsa)],
    fn () => clone $rsa,
);

$spki = substr(openssl_spki_new($rsa, 'riddle', OPENSSL_ALGO_SHA256), strlen('SPKAC='));
show(fn () => [openssl_spki_verify($spki), openssl_spki_export_challenge($spki), openssl_spki_export($spki) === public_side($rsa)],
     fn () => openssl_spki_verify('none'));

$group = ['p' => hex2bin('01' . str_repeat('ff', 65)), 'g' => "\x03"];
foreach ([['x25519' => []], ['x448' => []], ['ec' => ['curve_name' => 'prime256v1']], ['dh' => $group]] as $options) {
    [$ann, $bob] = [openssl_pkey_new($options), openssl_pkey_new($options)];
    $secret = openssl_pkey_derive(public_side($bob), $ann);
    var_dump(strlen($secret) > 30 && $secret === openssl_pkey_derive(public_side($ann), $bob));
}
var_dump(openssl_dh_compute_key(openssl_pkey_get_details($bob)['dh']['pub_key'], $ann) === $secret);
show(fn () => strlen(openssl_pkey_derive(public_side(ec_key()), ec_key(), 5)));

$point = openssl_pkey_get_details(openssl_pkey_new(['ec' => ['curve_name' => 'prime256v1', 'd' => "\x02"]]))['ec'];
unset($point['d']);
echo public_side(openssl_pkey_new(['ec' => $point])), $point['curve_oid'], "\n";
--EXPECT--
[0,1024,["bits","key","rsa","type"],["n","e","d","p","q","dmp1","dmq1","iqmp"],"-----BEGIN ENCRYPTED PRIVATE KEY-----",1,0,true,false,false]
[1,1024,["bits","key","dsa","type"],["p","q","g","priv_key","pub_key"],"-----BEGIN ENCRYPTED PRIVATE KEY-----",1,0,true,false,false]
[3,384,["bits","key","ec","type"],["curve_name","curve_oid","x","y","d"],"-----BEGIN ENCRYPTED PRIVATE KEY-----",1,0,true,false,false]
[5,256,["bits","key","ed25519","type"],["priv_key","pub_key"],"-----BEGIN ENCRYPTED PRIVATE KEY-----",1,0,true,false,false]
[7,456,["bits","key","ed448","type"],["priv_key","pub_key"],"-----BEGIN ENCRYPTED PRIVATE KEY-----",1,0,true,false,false]
[true,true,"oak",false]
[true,true,"oak"]
[true,1,0]
[16,true,"oak"]
ValueError: openssl_seal(): Argument #6 ($iv) cannot be null for the chosen cipher algorithm
! openssl_seal(): Not a public key (2th member of pubkeys)
false
ValueError: openssl_open(): Argument #6 ($iv) cannot be null for the chosen cipher algorithm
! openssl_sign(): Supplied key param is a public key
! openssl_sign(): Supplied key param cannot be coerced into a private key
false
! openssl_sign(): Unknown digest algorithm
false
! openssl_sign(): Padding parameter is only supported for RSA keys
false
! openssl_pkey_get_public(): Don't know how to get public key from this private key
false
false
ValueError: Key array must be of the form array(0 => key, 1 => phrase)
! openssl_pkey_new(): Private key length must be at least 384 bits, configured to 100
false
! openssl_pkey_new(): Unknown elliptic curve (short) name none
false
[null,null]
Error: Trying to clone an uncloneable object of class OpenSSLAsymmetricKey
[true,"riddle",true]
! openssl_spki_verify(): Unable to decode supplied SPKAC
false
bool(true)
bool(true)
bool(true)
bool(true)
bool(true)
! openssl_pkey_derive(): the $key_length parameter is deprecated as it is either ignored or truncates the key
5
-----BEGIN PUBLIC KEY-----
MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEfPJ7GI0DT36KUjgDBLUaw8CJaeJ3
8hs1pgtI/EdmmXgHd1UQ247QQCk9msafdDDbun2t5jzpgimeBLedInhz0Q==
-----END PUBLIC KEY-----
1.2.840.10045.3.1.7
