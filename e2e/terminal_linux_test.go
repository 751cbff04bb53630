package e2e

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

const countForever = "WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c) SELECT n FROM c"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// useDemoFamilies points credence at a new database and an empty configuration folder.
func useDemoFamilies(t *testing.T) {
	t.Setenv("CREDENCE_DB", filepath.Join(t.TempDir(), "credence.db"))
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	t.Setenv("TERM", "xterm")
	must(t, exec.Command("credence", "ingest", "homstrad", "../testdata/demo/families.tar.gz").Run())
}

// terminal is the user's side of a pseudo-terminal that runs the shell.
type terminal struct {
	t      *testing.T
	master *os.File
	fd     int // of master
	shell  *exec.Cmd
	unread string
}

func startShell(t *testing.T) *terminal {
	fd, err := unix.Open("/dev/ptmx", unix.O_RDWR|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		t.Skipf("no pseudo-terminal: %v", err)
	}
	master := os.NewFile(uintptr(fd), "ptmx")
	must(t, unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0))
	must(t, unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Row: 50, Col: 200}))
	number, err := unix.IoctlGetInt(fd, unix.TIOCGPTN)
	must(t, err)
	tty, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	must(t, err)

	shell := exec.CommandContext(t.Context(), "credence", "shell")
	shell.Stdin, shell.Stdout, shell.Stderr = tty, tty, tty
	shell.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	must(t, shell.Start())
	t.Cleanup(func() { master.Close(); tty.Close() })
	term := &terminal{t: t, master: master, fd: fd, shell: shell}
	term.press("", "credence> ")
	return term
}

// press types keys and waits for each text to appear, in order.
func (term *terminal) press(keys string, texts ...string) {
	term.t.Helper()
	_, err := term.master.WriteString(keys)
	must(term.t, err)
	must(term.t, term.master.SetReadDeadline(time.Now().Add(time.Minute)))
	for _, text := range texts {
		for !strings.Contains(term.unread, text) {
			buffer := make([]byte, 4096)
			n, err := term.master.Read(buffer)
			if err != nil {
				term.t.Fatalf("after %q, waiting for %q: %v\nscreen: %q", keys, text, err, term.unread)
			}
			term.unread += string(buffer[:n])
		}
		_, term.unread, _ = strings.Cut(term.unread, text)
	}
}

func (term *terminal) flags() uint32 {
	mode, err := unix.IoctlGetTermios(term.fd, unix.TCGETS)
	must(term.t, err)
	return mode.Lflag
}

// awaitEditor waits until Ctrl-C is a key and not a signal, which is a moment after the prompt shows.
func (term *terminal) awaitEditor() {
	for deadline := time.Now().Add(time.Minute); term.flags()&unix.ISIG != 0; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			term.t.Fatal("the line editor did not take the terminal")
		}
	}
}

func TestShellInATerminal(t *testing.T) {
	useDemoFamilies(t)
	const prompt, ctrlC, ctrlD, up, home = "credence> ", "\x03", "\x04", "\x1b[A", "\x01"
	term := startShell(t)

	// Several lines, and completion of a table, a column, a command, a question and its parameters.
	term.press("CREATE TEMP TABLE kept AS -- a comment\r", "...> ")
	term.press("\tSELECT members * 111 FROM famili\t WHERE mean_l\t > 300;\r", "\n"+prompt)
	term.press(".mod\t cs\t\r", "\n"+prompt)
	term.press("famili\t fam\tzf\t\r", "zf-C2H2,7,", prompt)
	term.press(" FROM pair_fits;"+home+"SELECT log_l\t\r", "\nlog_likelihood\r\n", prompt)
	term.press("SELECT * FROM kpt;\r", `did you mean "kept"?`, prompt)

	// Ctrl-C drops what is being typed, and stops a query that is searching for its next row.
	term.press("SELECT 'unfinished\r", "...> ")
	term.awaitEditor()
	term.press(ctrlC, prompt)
	term.press("SELECT 'run' || 'ning'; "+countForever+" WHERE n = 1;\r", "\nrunning")
	time.Sleep(50 * time.Millisecond) // let it pass its first row
	term.press(ctrlC, "interrupted", prompt)
	term.press("SELECT * FROM kept;\r", "\n666", prompt)
	term.press(ctrlD)
	must(t, term.shell.Wait())

	// History outlives the shell, with a statement of several lines as one entry.
	term = startShell(t)
	term.press(strings.Repeat(up, 7), "CREATE TEMP TABLE kept AS SELECT members * 111 FROM families WHERE mean_length > 300;")

	// Even when it is told to end, it gives the terminal back as it found it.
	must(t, term.shell.Process.Signal(syscall.SIGTERM))
	term.press("", "interrupted")
	if err := term.shell.Wait(); term.shell.ProcessState.ExitCode() != 1 {
		t.Errorf("after SIGTERM: %v", err)
	}
	if want := uint32(unix.ECHO | unix.ICANON | unix.ISIG); term.flags()&want != want {
		t.Errorf("the terminal's flags are %#x", term.flags())
	}
}

func TestQueryEndsQuietlyWhenItsReaderLeaves(t *testing.T) {
	useDemoFamilies(t)
	var stderr strings.Builder
	query := exec.CommandContext(t.Context(), "credence", "query", countForever)
	query.Stderr = &stderr
	stdout, err := query.StdoutPipe()
	must(t, err)
	must(t, query.Start())
	_, err = bufio.NewReader(stdout).ReadString('\n')
	must(t, err)
	must(t, stdout.Close())
	if err := query.Wait(); err != nil || stderr.Len() > 0 {
		t.Errorf("%v, with %q on stderr", err, &stderr)
	}
}
