import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.LockSupport;

/** Confirms what docs/executors.md says that Java does, where pools and stages differ from it on purpose. */
public class PoolDifferences {
    static void check(String claim, boolean holds) {
        if (!holds) throw new AssertionError(claim);
        System.out.println("ok: " + claim);
    }

    static final ThreadFactory DAEMONS = Thread.ofPlatform().daemon().factory();

    static ThreadPoolExecutor pool(ThreadFactory factory, BlockingQueue<Runnable> queue, RejectedExecutionHandler policy) {
        return new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, queue, factory, policy);
    }

    public static void main(String[] args) throws Exception {
        pools();
        stages();
    }

    static void pools() throws Exception {
        var closed = pool(DAEMONS, new LinkedBlockingQueue<>(), new ThreadPoolExecutor.CallerRunsPolicy());
        closed.shutdown();
        check("CallerRunsPolicy drops a task after shutdown, and its future stays pending", !closed.submit(() -> 1).isDone());

        var full = pool(DAEMONS, new SynchronousQueue<>(), new ThreadPoolExecutor.DiscardOldestPolicy());
        full.submit(() -> { Thread.sleep(Long.MAX_VALUE); return 0; });
        boolean overflowed = false;
        try {
            full.execute(() -> {});
        } catch (StackOverflowError e) {
            overflowed = true;
        }
        check("DiscardOldestPolicy with nothing queued overflows the stack", overflowed);

        var refusing = pool(_ -> null, new LinkedBlockingQueue<>(), new ThreadPoolExecutor.AbortPolicy());
        refusing.execute(() -> {});
        check("a factory that refuses strands the task", refusing.getQueue().size() == 1 && refusing.getPoolSize() == 0);

        var seen = new CompletableFuture<Optional<Throwable>>();
        var hooked = new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), DAEMONS) {
            protected void afterExecute(Runnable r, Throwable t) { seen.complete(Optional.ofNullable(t)); }
        };
        hooked.submit(() -> { throw new IllegalStateException(); });
        check("afterExecute gets no exception for a future", seen.get().isEmpty());

        var queued = new Semaphore(0);
        hooked.execute(() -> {
            while (!queued.tryAcquire()) Thread.onSpinWait();
            LockSupport.unpark(Thread.currentThread());
        });
        Future<?> parks = hooked.submit(() -> LockSupport.park());
        queued.release();
        check("a permit reaches the next task", parks.get(10, TimeUnit.SECONDS) == null);
    }

    static void stages() throws Exception {
        var cancelled = new CompletableFuture<Integer>();
        var task = new FutureTask<>(() -> 1);
        check("a second cancel is true for a CompletableFuture", cancelled.cancel(false) && cancelled.cancel(false));
        check("a second cancel is false for a FutureTask", task.cancel(false) && !task.cancel(false));
        check("a CancellationException cancels", CompletableFuture.failedFuture(new CancellationException()).isCancelled());

        CompletableFuture<Integer> failed = CompletableFuture.failedFuture(new IllegalStateException());
        check("the first stage gets the bare cause", failed.handle((_, t) -> t instanceof IllegalStateException).get());
        check("a later one gets it wrapped", failed.thenApply(v -> v).handle((_, t) -> t instanceof CompletionException).get());

        List<Runnable> dispatched = new ArrayList<>();
        failed.thenCombineAsync(failed, Integer::sum, dispatched::add);
        check("thenCombineAsync dispatches after a failure that came first", dispatched.size() == 1);
        check("the default executor is the common pool", failed.defaultExecutor() == ForkJoinPool.commonPool());

        CompletableFuture<Integer> first = new CompletableFuture<>(), second = new CompletableFuture<>();
        var entered = new CountDownLatch(1);
        first.handle((_, _) -> { entered.countDown(); return cancelled.newIncompleteFuture().join(); });
        first.orTimeout(1, TimeUnit.MILLISECONDS);
        entered.await();
        second.orTimeout(1, TimeUnit.MILLISECONDS);
        Thread.sleep(500);
        check("a timeout's stage delays other timeouts", !second.isDone());
    }
}
