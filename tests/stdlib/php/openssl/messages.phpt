--TEST--
Signed and encrypted messages in PKCS #7 and CMS
--FILE--
<?php
require 'common.inc';
[$key, $certificate] = identity('Ann');
[$other_key, $other] = identity('Bob');
openssl_x509_export_to_file($certificate, 'ann.pem');
file_put_contents('plain', "oak and ash\r\n");
$ann = file_get_contents('ann.pem');
show(
    fn () => [openssl_pkcs7_sign('plain', 'signed', $certificate, $key, ['To' => 'bob', 'X-Tree: oak']), substr(file_get_contents('signed'), 0, 25)],
    fn () => [openssl_pkcs7_verify('signed', 0, 'signers', ['ann.pem'], null, 'content', 'message'), file_get_contents('content'),
              file_get_contents('signers') === $ann, openssl_pkcs7_read(file_get_contents('message'), $found), $found === [$ann]],
    fn () => openssl_pkcs7_verify('plain', 0),
    fn () => [file_put_contents('forged', str_replace('oak and', 'elm and', file_get_contents('signed'))) > 0,
              openssl_pkcs7_verify('forged', 0, null, ['ann.pem'])],
    fn () => [openssl_pkcs7_encrypt('plain', 'sealed', [$other, $certificate], null),
              openssl_pkcs7_decrypt('sealed', 'opened', $other, $other_key), file_get_contents('opened')],
    fn () => openssl_pkcs7_sign('none', 'signed', $certificate, $key, null),
    fn () => openssl_pkcs7_decrypt('sealed', 'opened', $other),
);
foreach ([OPENSSL_ENCODING_SMIME, OPENSSL_ENCODING_PEM, OPENSSL_ENCODING_DER] as $encoding) {
    show(fn () => [openssl_cms_sign('plain', 'signed', $certificate, $key, null, 0, $encoding),
                   openssl_cms_verify('signed', 0, null, ['ann.pem'], null, 'content', encoding: $encoding), file_get_contents('content'),
                   openssl_cms_encrypt('plain', 'sealed', $other, null, 0, $encoding, 'aes-256-gcm'),
                   openssl_cms_decrypt('sealed', 'opened', $other, $other_key, $encoding), file_get_contents('opened')]);
}
$flags = OPENSSL_CMS_DETACHED | OPENSSL_CMS_BINARY;
show(fn () => [openssl_cms_sign('plain', 'signature', $certificate, $key, null, $flags, OPENSSL_ENCODING_PEM),
               openssl_cms_verify('plain', $flags, null, ['ann.pem'], sigfile: 'signature', encoding: OPENSSL_ENCODING_PEM),
               openssl_cms_verify('ann.pem', $flags, null, ['ann.pem'], sigfile: 'signature', encoding: OPENSSL_ENCODING_PEM),
               openssl_cms_read(file_get_contents('signature'), $found), $found === [$ann]]);
--EXPECT--
[true,"To: bob\nX-Tree: oak\nMIME-"]
[true,"oak and ash\r\n",true,true,true]
-1
[true,false]
[true,true,"oak and ash\r\n"]
! openssl_pkcs7_sign(): Error opening input file none!
false
! openssl_pkcs7_decrypt(): Unable to get private key
false
[true,true,"oak and ash\r\n",true,true,"oak and ash\r\n"]
[true,true,"oak and ash\r\n",true,true,"oak and ash\r\n"]
[true,true,"oak and ash\r\n",true,true,"oak and ash\r\n"]
[true,true,false,true,true]
