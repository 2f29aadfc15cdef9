--TEST--
Peers and their names are verified unless the script says otherwise
--FILE--
<?php
require "peers.inc";
certify('ca', 'DNS:ca');
certify('good', 'DNS:localhost,DNS:*.example.test,IP:127.0.0.1', 'ca');
certify('other', 'DNS:other.test', 'ca');
certify('lone');
$ca = ['cafile' => 'ca.pem'];
$digest = hash('sha256', base64_decode(preg_replace('/-----.*-----/', '', file_get_contents('good.pem'))));
foreach ([
    'default' => ['good', []],
    'address' => ['good', $ca],
    'name' => ['good', $ca + ['peer_name' => 'localhost']],
    'wildcard' => ['good', $ca + ['peer_name' => 'a.example.test']],
    'deep wildcard' => ['good', $ca + ['peer_name' => 'a.b.example.test']],
    'leading dot' => ['good', $ca + ['peer_name' => '.example.test']],
    'empty name' => ['good', $ca + ['peer_name' => '']],
    'wrong name' => ['other', $ca],
    'name unchecked' => ['other', $ca + ['verify_peer_name' => false]],
    'name alone' => ['other', ['verify_peer' => false]],
    'nothing checked' => ['other', ['verify_peer' => false, 'verify_peer_name' => false]],
    'self-signed' => ['lone', $ca],
    'self-signed allowed' => ['lone', $ca + ['allow_self_signed' => true]],
    'not self-signed' => ['good', ['cafile' => 'lone.pem', 'allow_self_signed' => true]],
    'fingerprint' => ['good', $ca + ['peer_fingerprint' => ['sha256' => strtoupper($digest)]]],
    'wrong fingerprint' => ['good', $ca + ['peer_fingerprint' => ['sha256' => strrev($digest)]]],
    'unknown digest' => ['good', $ca + ['peer_fingerprint' => ['nope' => '']]],
    'missing file' => ['good', ['cafile' => 'absent.pem']],
] as $case => [$name, $options]) {
    [, $client] = pair(identity($name), $options, problem: $problem);
    echo "$case: ", $client ? 'connected' : preg_replace('/.*\((.*)\)$/s', '$1', $problem), "\n";
}

ini_set('openssl.cafile', 'ca.pem');
$demanding = identity('good') + ['verify_peer' => true];
foreach ([[], identity('lone'), identity('other')] as $options) var_dump((bool) pair($demanding, $options)[0]);
--EXPECTF--
default: unable to get local issuer certificate
address: connected
name: connected
wildcard: connected
deep wildcard: the peer's certificate is not for `a.b.example.test'
leading dot: There is no valid name to check the peer against; set the option peer_name
empty name: There is no valid name to check the peer against; set the option peer_name
wrong name: the peer's certificate is not for `127.0.0.1'
name unchecked: connected
name alone: the peer's certificate is not for `127.0.0.1'
nothing checked: connected
self-signed: self-signed certificate
self-signed allowed: connected
not self-signed: unable to get local issuer certificate
fingerprint: connected
wrong fingerprint: peer_fingerprint match failure
unknown digest: peer_fingerprint match failure
missing file: Unable to read `absent.pem': No such file or directory
bool(false)
bool(false)
bool(true)
