--TEST--
TLS is verified unless the address says otherwise
--NEEDS--
MINPHP_TEST_MONGODB_PORT
--FILE--
<?php
$port = getenv('MINPHP_TEST_MONGODB_PORT');
$authority = ['tlsCAFile' => getenv('MINPHP_TEST_DATABASE_CERTIFICATE')];
foreach ([['localhost', $authority], ['localhost', ['tls' => true]], ['127.0.0.1', $authority], ['127.0.0.1', ['tlsAllowInvalidCertificates' => true]]] as [$host, $options]) {
    try {
        $big = (new MongoClient("mongodb://$host:$port", $options))->test->encrypted;
        $big->save(['_id' => 1, 'text' => str_repeat('x', 100000)]);
        echo strlen($big->findOne()['text']), "\n";
    } catch (MongoConnectionException $error) {
        echo str_contains($error->getMessage(), 'TLS handshake failed') ? 'refused' : $error->getMessage(), "\n";
    }
}
--EXPECT--
100000
refused
refused
100000
