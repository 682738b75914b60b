// Server is a thread-per-connection server that shuts down by interrupt.
//
// One interrupt ends the acceptor's Accept. The acceptor then interrupts its
// group of handlers, which ends their reads, and each says goodbye to its
// client. [jthread.Main] waits for them all before it runs the shutdown hook.
package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"strings"
	"time"

	"github.com/jthreads/jthreads/jthread"
)

func main() {
	if err := run(os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(out io.Writer) error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	var serveErr error
	jthread.Main(func() {
		jthread.AddShutdownHook(jthread.New(func() {
			fmt.Fprintln(out, "hook: every server thread has ended")
		}))
		acceptor := jthread.Go(func() { serveErr = serve(listener) }, jthread.WithName("acceptor"))
		defer acceptor.Interrupt() // in case a client fails
		err = visit(out, listener.Addr(), acceptor.Interrupt)
	})
	return errors.Join(err, serveErr)
}

// serve starts a thread for each connection, until it is interrupted.
func serve(listener net.Listener) error {
	defer listener.Close()
	// Only this thread adds to the group, so its interrupt misses nobody.
	handlers := jthread.NewGroup("handlers")
	defer handlers.Interrupt()
	for {
		var conn net.Conn
		var err error
		interrupted := jthread.Interruptible(
			func() { conn, err = listener.Accept() },
			func() { _ = listener.Close() },
		)
		if conn != nil { // One can arrive together with the interrupt.
			jthread.Go(func() { shout(conn) }, jthread.WithGroup(handlers))
		}
		if interrupted != nil {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// shout answers each line in capitals, until the client leaves or it is interrupted.
func shout(conn net.Conn) {
	defer conn.Close()
	interrupted := jthread.Interruptible(
		func() {
			for lines := bufio.NewScanner(conn); lines.Scan(); {
				if _, err := fmt.Fprintln(conn, strings.ToUpper(lines.Text())); err != nil {
					return
				}
			}
		},
		// Deadlines, unlike Close, leave a moment for the goodbye.
		func() {
			_ = conn.SetWriteDeadline(time.Now().Add(5 * time.Second))
			_ = conn.SetReadDeadline(time.Now())
		},
	)
	if interrupted != nil {
		fmt.Fprintln(conn, "goodbye")
	}
}

// visit plays two clients that are still connected when it calls shutDown.
func visit(out io.Writer, addr net.Addr, shutDown func()) error {
	var replies []*bufio.Reader
	for i, word := range []string{"hello", "world"} {
		conn, err := net.Dial(addr.Network(), addr.String())
		if err != nil {
			return err
		}
		defer conn.Close()
		replies = append(replies, bufio.NewReader(conn))
		fmt.Fprintln(conn, word)
		reply, err := replies[i].ReadString('\n')
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "client %d: %s", i, reply)
	}

	fmt.Fprintln(out, "main: interrupting the acceptor")
	shutDown()
	for i, r := range replies {
		rest, err := io.ReadAll(r)
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "client %d: %s", i, rest)
	}
	return nil
}
