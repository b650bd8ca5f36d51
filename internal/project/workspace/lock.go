package workspace

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"evidence/internal/digest"
	"evidence/internal/finding"
)

const lockRetryDelay = 20 * time.Millisecond

// Lock keeps other runs from reading or writing the project until unlock is called.
// If another run has the lock, it calls waiting once, and then waits for its turn.
func (w *Workspace) Lock(ctx context.Context, waiting func()) (unlock func(), err error) {
	lock := w.newLock()
	err = acquire(ctx, lock.TryLock, lock.TryLockContext, waiting)
	if err != nil && ctx.Err() != nil {
		return nil, interrupted()
	}
	if err != nil {
		return nil, finding.New(finding.WriteFailed, "the project cannot be locked: %v", cause(err))
	}
	return func() { _ = lock.Close() }, nil
}

// LockShared is Lock for a run that only reads, and so may run beside others like
// it. Without it, a reader could pair the old ledger with a writer's new files.
//
// A folder that cannot be locked can still be read, since no run can write there.
func (w *Workspace) LockShared(ctx context.Context, waiting func()) (unlock func(), err error) {
	lock := w.newLock()
	err = acquire(ctx, lock.TryRLock, lock.TryRLockContext, waiting)
	if err != nil && ctx.Err() != nil {
		return nil, interrupted()
	}
	return func() { _ = lock.Close() }, nil
}

func acquire(
	ctx context.Context,
	try func() (bool, error),
	wait func(context.Context, time.Duration) (bool, error),
	waiting func(),
) error {
	locked, err := try()
	if locked || err != nil {
		return err
	}
	waiting()
	_, err = wait(ctx, lockRetryDelay)
	return err
}

func interrupted() error {
	return finding.New(finding.CheckIncomplete, "interrupted while waiting for another run to finish")
}

// newLock makes a lock on the folder itself, which leaves no file behind and dies
// with the process. Windows cannot lock a folder, so there it is on a temporary
// file that is named after the folder.
func (w *Workspace) newLock() *flock.Flock {
	if runtime.GOOS != "windows" {
		return flock.New(w.Dir, flock.SetFlag(os.O_RDONLY))
	}

	const idLength = 16
	id := digest.SHA256([]byte(strings.ToLower(w.Dir)))[:idLength] // its paths ignore case
	return flock.New(filepath.Join(os.TempDir(), "evidence-"+id+".lock"))
}
