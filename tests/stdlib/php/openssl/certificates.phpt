--TEST--
Requests, certificates and PKCS #12
--FILE--
<?php
require 'common.inc';
[$authority_key, $authority] = identity('Root');
$options = ['config' => 'test.cnf', 'x509_extensions' => 'server', 'req_extensions' => 'server', 'private_key_bits' => 1024];
$request = openssl_csr_new(['commonName' => 'Zoë', 'OU' => ['a', 'b'], 'shoeSize' => '9', 'colour' => 'red'], $key, $options);
openssl_csr_export($request, $request_text);
openssl_csr_export_to_file($request, 'request.pem', false);
$certificate = openssl_csr_sign('file://request.pem', $authority, $authority_key, 3, $options, serial_hex: '01FF');
$fields = openssl_x509_parse($certificate);
$days = ($fields['validTo_time_t'] - $fields['validFrom_time_t']) / 86400;
unset($fields['name'], $fields['validFrom'], $fields['validTo'], $fields['validFrom_time_t'], $fields['validTo_time_t']);
$fields['purposes'] = array_slice($fields['purposes'], 0, 2, true);
$fields['extensions'] = array_slice($fields['extensions'], 0, 3);
openssl_x509_export($certificate, $text);
openssl_x509_export_to_file($authority, 'root.pem');
show(
    fn () => [$fields, round($days)],
    fn () => openssl_csr_get_subject($request_text, false),
    fn () => public_side(openssl_csr_get_public_key($request)) === public_side($key),
    fn () => array_keys(openssl_pkey_get_details(openssl_csr_get_public_key($request))['rsa']),
    fn () => [openssl_x509_parse($authority)['name'], array_keys(openssl_x509_parse('file://root.pem')['extensions'])],
    fn () => openssl_x509_fingerprint($text, 'sha256') === hash('sha256', base64_decode(preg_replace('/-.*-/', '', $text))),
    fn () => [openssl_x509_verify($text, $authority), openssl_x509_verify($text, public_side($key)), openssl_x509_verify('', '')],
    fn () => [openssl_x509_check_private_key($text, $key), openssl_x509_check_private_key($text, $authority_key)],
    fn () => [openssl_x509_checkpurpose($text, X509_PURPOSE_SSL_SERVER, ['root.pem']),
              openssl_x509_checkpurpose($text, X509_PURPOSE_SSL_CLIENT, ['root.pem']), openssl_x509_checkpurpose('', 1, ['root.pem'])],
    fn () => [openssl_x509_read($text)::class, @openssl_x509_free($certificate), openssl_x509_read('none')],
    fn () => openssl_csr_sign($request, $authority, $key, 1),
    fn () => openssl_csr_sign($request, null, $key, -1),
    fn () => openssl_csr_new(['C' => 'long'], $key, $options),
    fn () => openssl_csr_new([], $key, ['x509_extensions' => 'broken'] + $options),
    fn () => openssl_csr_new([], $key, ['config' => 'none.cnf']),
    fn () => openssl_x509_export_to_file($certificate, '/none/none.pem'),
    fn () => array_keys(openssl_get_cert_locations()),
    fn () => serialize($certificate),
);

openssl_pkcs12_export($certificate, $bundle, $key, 'secret', ['extracerts' => [$authority], 'friendly_name' => 'oak']);
openssl_pkcs12_export_to_file($certificate, 'open.p12', $key, '');
show(
    fn () => [openssl_pkcs12_read($bundle, $parts, 'secret'), array_keys($parts), $parts['cert'] === $text,
              $parts['extracerts'] === [file_get_contents('root.pem')], openssl_x509_check_private_key($text, $parts['pkey'])],
    fn () => [openssl_pkcs12_read($bundle, $parts, 'wrong'), openssl_pkcs12_read(file_get_contents('open.p12'), $parts, ''), array_keys($parts)],
    fn () => openssl_pkcs12_export($certificate, $bundle, $authority_key, ''),
);
--EXPECT--
! openssl_csr_new(): dn: colour is not a recognized name
[{"subject":{"CN":"Zoë","OU":["a","b"],"shoeSize":"9","C":"NZ","O":"Oak"},"hash":"eabe6247","issuer":{"CN":"Root","C":"NZ","O":"Oak"},"version":2,"serialNumber":"511","serialNumberHex":"01FF","signatureTypeSN":"RSA-SHA256","signatureTypeLN":"sha256WithRSAEncryption","signatureTypeNID":668,"purposes":{"1":[false,false,"sslclient"],"2":[true,false,"sslserver"]},"extensions":{"subjectAltName":"DNS:oak.test, IP Address:127.0.0.1, email:ann@oak.test","extendedKeyUsage":"TLS Web Server Authentication","shoeSize":"\f\u000242"}},3]
{"commonName":"Zoë","organizationalUnitName":["a","b"],"shoeSize":"9","countryName":"NZ","organizationName":"Oak"}
true
["n","e"]
["/CN=Root/C=NZ/O=Oak",["basicConstraints","subjectKeyIdentifier","authorityKeyIdentifier"]]
true
[1,0,-1]
[true,false]
[true,false,-1]
! openssl_x509_read(): X.509 Certificate cannot be retrieved
["OpenSSLCertificate",null,false]
! openssl_csr_sign(): Private key does not correspond to signing cert
false
! openssl_csr_sign(): Days must be between 0 and 106751991167300
false
! openssl_csr_new(): dn: add_entry_by_NID 14 -> long (failed; check error queue and value of string_mask OpenSSL option if illegal characters are reported)
false
! openssl_csr_new(): Error loading extensions_section section broken of test.cnf
false
false
! openssl_x509_export_to_file(): Error opening file /none/none.pem
false
["default_cert_file","default_cert_file_env","default_cert_dir","default_cert_dir_env","default_private_dir","default_default_cert_area","ini_cafile","ini_capath"]
Exception: Serialization of 'OpenSSLCertificate' is not allowed
[true,["cert","pkey","extracerts"],true,true,true]
[false,true,["cert","pkey"]]
! openssl_pkcs12_export(): Private key does not correspond to cert
false
