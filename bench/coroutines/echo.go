// A blocking-style echo server with a goroutine for each client, on one core.
package main

import (
	"fmt"
	"net"
	"runtime"
	"time"
)

func serve(client net.Conn) {
	defer client.Close()
	buffer := make([]byte, 8192)
	for {
		count, err := client.Read(buffer)
		if err != nil {
			return
		}
		if _, err := client.Write(buffer[:count]); err != nil {
			return
		}
	}
}

func main() {
	runtime.GOMAXPROCS(1)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		panic(err)
	}
	fmt.Println(listener.Addr())
	for {
		if client, err := listener.Accept(); err == nil {
			go serve(client)
		} else {
			time.Sleep(50 * time.Millisecond)
		}
	}
}
