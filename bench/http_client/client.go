// The work of client.php, with net/http.
package main

import (
	"io"
	"net/http"
	"os"
	"strconv"
	"sync"
)

func main() {
	connections, _ := strconv.Atoi(os.Args[2])
	requests, _ := strconv.Atoi(os.Args[3])
	client := http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: connections, DisableCompression: true}}
	var group sync.WaitGroup
	for range connections {
		group.Go(func() {
			for range requests / connections {
				response, err := client.Get("http://127.0.0.1:" + os.Args[1] + os.Args[4])
				if err != nil {
					panic(err)
				}
				io.ReadAll(response.Body)
				response.Body.Close()
			}
		})
	}
	group.Wait()
}
