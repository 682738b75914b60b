import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.LockSupport;
import java.util.function.*;

/** Makes up seeded scripts for ThreadPoolExecutor and CompletableFuture, and records what they do. See executors/README.md. */
public class ExecutorRecorder {
    static final int SCRIPTS = 150, STEPS = 24, RUNS = 3;

    public static void main(String[] args) throws Exception {
        boolean check = args[0].equals("--check");
        Path directory = Path.of(args[args.length - 1]);
        Map<String, Function<Random, Script>> kinds = Map.of("pools", PoolScript::new, "futures", FutureScript::new);
        for (var kind : kinds.entrySet()) {
            StringBuilder text = new StringBuilder();
            for (int seed = 1; seed <= SCRIPTS; seed++) {
                Set<String> records = new HashSet<>();
                for (int run = 0; run < RUNS; run++) records.add(kind.getValue().apply(new Random(seed * 7919L)).record());
                if (records.size() > 1) throw new AssertionError("the runs of seed " + seed + " differ:\n" + String.join("\n", records));
                text.append("script ").append(seed).append('\n').append(records.iterator().next());
            }
            Path file = directory.resolve(kind.getKey() + ".txt");
            if (!check) Files.writeString(file, text);
            else if (!Files.readString(file).contentEquals(text)) throw new AssertionError(file + " is not what this JVM does");
        }
    }

    abstract static class Script {
        final Random random;
        final StringBuilder text = new StringBuilder();
        final List<String> shown = new ArrayList<>();

        Script(Random random) { this.random = random; }

        abstract String record() throws Exception;

        @SafeVarargs
        final <T> T pick(T... options) { return options[random.nextInt(options.length)]; }

        /** Adds a line, with each of the n states that differs from the one last shown. */
        void line(String command, String result, int n, IntFunction<String> state) {
            text.append(command).append(" => ").append(result);
            for (int i = 0; i < n; i++) {
                if (i == shown.size()) shown.add("");
                String now = state.apply(i);
                if (!now.equals(shown.set(i, now))) text.append(' ').append(i).append('=').append(now);
            }
            text.append('\n');
        }

        static String cause(Throwable t) {
            while (t instanceof CompletionException) t = t.getCause();
            return switch (t) {
                case CancellationException _ -> "cancelled";
                case RejectedExecutionException _ -> "rejected";
                case InterruptedException _ -> "interrupted";
                default -> t.getMessage();
            };
        }

        static String outcome(Future<?> f) {
            return switch (f.state()) {
                case RUNNING -> "pending";
                case CANCELLED -> "cancelled";
                case SUCCESS -> String.valueOf(f.resultNow() == null ? 0 : f.resultNow());
                case FAILED -> "failed:" + cause(f.exceptionNow());
            };
        }
    }

    static class PoolScript extends Script {
        final Thread main = Thread.currentThread();
        final List<Thread> threads = new CopyOnWriteArrayList<>();
        final List<Task> tasks = new ArrayList<>();
        final AtomicInteger begun = new AtomicInteger();
        int accepted; // tasks that are queued, or that a worker has got
        boolean removesCancelled;
        ThreadPoolExecutor pool;

        PoolScript(Random random) { super(random); }

        static class Settable extends FutureTask<Integer> {
            Settable(Callable<Integer> task) { super(task); }
            boolean complete(int v) { boolean was = isDone(); set(v); return !was; }
        }

        class Task implements Callable<Integer> {
            final int id = tasks.size();
            final CountDownLatch gate = new CountDownLatch(1);
            volatile String state = "new";
            volatile boolean throwing;
            Settable future;

            public Integer call() throws InterruptedException {
                if (Thread.currentThread() == main) {
                    state = "caller";
                    return id;
                }
                state = "running";
                try {
                    gate.await();
                } catch (InterruptedException e) {
                    state = "interrupted";
                    throw e;
                }
                state = "ended";
                if (throwing) throw new RuntimeException("thrown");
                return id;
            }

            public String toString() { return future == null ? state : state + "/" + outcome(future); }
        }

        /** Applies the JDK's policy, with the deliberate differences around it. */
        RejectedExecutionHandler handler(String policy) {
            return (r, e) -> {
                accepted--;
                if (e.isShutdown() || policy.equals("abort")) throw new RejectedExecutionException();
                if (policy.equals("caller")) {
                    new ThreadPoolExecutor.CallerRunsPolicy().rejectedExecution(r, e);
                } else if (policy.equals("oldest") && !e.getQueue().isEmpty()) {
                    drop(e.getQueue().peek());
                    new ThreadPoolExecutor.DiscardOldestPolicy().rejectedExecution(r, e);
                } else {
                    drop(r);
                }
            };
        }

        static void drop(Runnable r) { if (r instanceof Future<?> f) f.cancel(false); }

        String record() throws Exception {
            String kind = pick("array", "array", "array", "synchronous", "linked", "own", "bounded", "cached");
            int core = random.nextInt(3), max = Math.max(core + random.nextInt(3), 1), room = 1 + random.nextInt(2);
            String policy = pick("abort", "caller", "discard", "oldest");
            removesCancelled = List.of("own", "bounded", "cached").contains(kind);
            if (removesCancelled) policy = "abort";
            if (kind.equals("bounded")) core = max;
            if (kind.equals("cached")) core = 0;
            BlockingQueue<Runnable> queue = switch (kind) {
                case "array", "bounded" -> new ArrayBlockingQueue<>(room);
                case "synchronous", "cached" -> new SynchronousQueue<>();
                default -> new LinkedBlockingQueue<>();
            };
            ThreadFactory factory = r -> {
                Thread t = Thread.ofPlatform().daemon().uncaughtExceptionHandler((_, _) -> {}).unstarted(r);
                threads.add(t);
                return t;
            };
            pool = new ThreadPoolExecutor(core, max, 1, TimeUnit.HOURS, queue, factory, handler(policy)) {
                protected void beforeExecute(Thread t, Runnable r) { begun.incrementAndGet(); }
            };
            show("pool " + kind + " " + core + " " + max + " " + room + " " + policy, "ok");
            for (int i = 0; i < STEPS; ) if (step(kind, i)) i++;
            show("shutdownNow", shutdownNow());
            return text.toString();
        }

        /** Takes a random step, unless the one it picks makes no sense, or its outcome would be a race. */
        boolean step(String kind, int number) throws Exception {
            String command = pick("submit", "submit", "submit", "submit", "submit", "execute", "execute", "release", "release",
                "release", "throw", "cancel", "interrupt", "complete", "core", "max", "expire", "coreTimeout", "prestart",
                "shutdown", "shutdownNow");
            List<Task> running = tasks.stream().filter(t -> t.state.equals("running")).toList();
            List<Task> futures = tasks.stream().filter(t -> t.future != null).toList();
            int n = random.nextInt(5);
            Object result = "ok";
            switch (command) {
                case "submit", "execute" -> result = submit(command.equals("submit"));
                case "release", "throw" -> {
                    if (running.isEmpty()) return false;
                    Task t = running.get(random.nextInt(running.size()));
                    t.throwing = command.equals("throw");
                    t.gate.countDown();
                    command += " " + t.id;
                }
                case "cancel", "interrupt", "complete" -> {
                    if (futures.isEmpty()) return false;
                    Task t = futures.get(Math.max(futures.size() - 1 - n, 0));
                    result = command.equals("complete") ? t.future.complete(99) : t.future.cancel(command.equals("interrupt"));
                    if (removesCancelled && pool.remove(t.future)) accepted--;
                    command += " " + t.id;
                }
                case "core" -> {
                    // A new worker that skips finished tasks races the start of the next one.
                    if (pool.isShutdown() || pool.getQueue().stream().anyMatch(r -> r instanceof Future<?> f && f.isDone())) return false;
                    result = checked(() -> pool.setCorePoolSize(n));
                    command += " " + n;
                }
                case "max" -> {
                    if (kind.equals("bounded") && n < pool.getPoolSize()) return false; // It counts running tasks too.
                    result = checked(() -> pool.setMaximumPoolSize(n));
                    command += " " + n;
                }
                case "expire" -> {
                    pool.setKeepAliveTime(1, TimeUnit.MILLISECONDS);
                    settle(false);
                    pool.setKeepAliveTime(1, TimeUnit.HOURS);
                }
                case "coreTimeout" -> {
                    pool.allowCoreThreadTimeOut(!pool.allowsCoreThreadTimeOut());
                    command += " " + pool.allowsCoreThreadTimeOut();
                }
                case "prestart" -> {
                    if (pool.isShutdown()) return false;
                    result = pool.prestartAllCoreThreads();
                }
                default -> {
                    if (number < STEPS * 2 / 3) return false;
                    if (command.equals("shutdown")) pool.shutdown();
                    else result = shutdownNow();
                }
            }
            show(command, result);
            return true;
        }

        static String checked(Runnable change) {
            try {
                change.run();
                return "ok";
            } catch (IllegalArgumentException e) {
                return "illegal";
            }
        }

        String submit(boolean withFuture) {
            Task t = new Task();
            tasks.add(t);
            accepted++;
            try {
                pool.execute(withFuture ? t.future = new Settable(t) : () -> {
                    try {
                        t.call();
                    } catch (InterruptedException e) {
                        // Its state shows that.
                    }
                });
                return "ok";
            } catch (RejectedExecutionException e) {
                t.future = null;
                return pool.isShutdown() ? "rejected" : "full";
            }
        }

        int shutdownNow() {
            List<Runnable> waiting = pool.shutdownNow();
            waiting.forEach(PoolScript::drop);
            accepted -= waiting.size();
            return waiting.size();
        }

        void show(String command, Object result) throws InterruptedException {
            settle(true);
            String phase = pool.isTerminated() ? "terminated" : pool.isShutdown() ? "shutdown" : "open";
            line(command, "%s %s %d/%d/%d/%d/%d".formatted(result, phase, pool.getPoolSize(), pool.getActiveCount(),
                pool.getLargestPoolSize(), pool.getQueue().size(), pool.getCompletedTaskCount()), tasks.size(), i -> tasks.get(i).toString());
        }

        void settle(boolean timedWaitsLast) throws InterruptedException {
            long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(30);
            for (int quietLooks = 0; quietLooks < 3; LockSupport.parkNanos(50_000)) {
                quietLooks = quiet(timedWaitsLast) ? quietLooks + 1 : 0;
                if (System.nanoTime() > deadline) throw new AssertionError("the pool does not settle after:\n" + text);
            }
        }

        /** A thread reads WAITING for a while after it is woken, so this also asks whether any has a cause to wake. */
        boolean quiet(boolean timedWaitsLast) {
            int count = threads.size(), running = 0, alive = 0;
            for (Task t : tasks) {
                if (t.state.equals("running") && t.gate.getCount() == 0) return false;
                if (t.state.equals("running")) running++;
            }
            if (begun.get() + pool.getQueue().size() != accepted) return false;
            for (Thread t : threads) {
                boolean interrupted = t.isInterrupted();
                Thread.State state = t.getState();
                if (state == Thread.State.TERMINATED) continue;
                alive++;
                boolean parked = state == Thread.State.WAITING || state == Thread.State.TIMED_WAITING && timedWaitsLast;
                Object blocker = LockSupport.getBlocker(t);
                if (interrupted || !parked || blocker != null && blocker.getClass().getName().contains("ReentrantLock")) return false;
            }
            return count == threads.size() && running == pool.getActiveCount() && (alive == running || pool.getQueue().isEmpty());
        }
    }

    static class FutureScript extends Script {
        final List<CompletableFuture<Integer>> futures = new ArrayList<>();
        final List<Integer> roots = new ArrayList<>();
        final Map<Integer, String> calls = new HashMap<>();
        final Queue<Runnable> dispatched = new ArrayDeque<>();

        FutureScript(Random random) { super(random); }

        String record() {
            while (text.chars().filter(c -> c == '\n').count() < STEPS) step(futures.size() < 3 ? "new" : pick("new", "complete",
                "complete", "complete", "fail", "cancel", "run", "run", "all", "any", "apply", "apply", "compose", "combine",
                "handle", "exceptionally", "whenComplete"));
            for (int root : roots) show("complete " + root, futures.get(root).complete(root + 1));
            step("run");
            return text.toString();
        }

        int anyFuture() { return random.nextInt(futures.size()); }
        int anyRoot() { return roots.get(random.nextInt(roots.size())); }

        void step(String command) {
            int id = futures.size(), target = id == 0 ? 0 : random.nextInt(3) == 0 ? anyFuture() : anyRoot();
            switch (command) {
                case "new" -> {
                    roots.add(id);
                    add(command, new CompletableFuture<>());
                }
                case "complete" -> show("complete " + target, futures.get(target).complete(target + 1));
                case "fail" -> show("fail " + target, futures.get(target).completeExceptionally(new RuntimeException("e" + target)));
                case "cancel" -> show("cancel " + target, !futures.get(target).isDone() && futures.get(target).cancel(true));
                case "run" -> {
                    for (Runnable r; (r = dispatched.poll()) != null; ) r.run();
                    show(command, "ok");
                }
                case "all", "any" -> {
                    // Of two stages that complete in one step, Java does not say which is first.
                    int[] sources = new int[random.nextInt(4)];
                    for (int i = 0; i < sources.length; i++) command += " " + (sources[i] = command.startsWith("all") ? anyFuture() : anyRoot());
                    var chosen = Arrays.stream(sources).mapToObj(futures::get).toArray(CompletableFuture<?>[]::new);
                    add(command, command.startsWith("all") ? CompletableFuture.allOf(chosen).thenApply(_ -> 0)
                        : CompletableFuture.anyOf(chosen).thenApply(v -> (Integer) v));
                }
                default -> stage(command, id);
            }
        }

        void stage(String kind, int id) {
            int first = anyFuture(), second = anyFuture();
            CompletableFuture<Integer> f = futures.get(first), g = futures.get(second);
            String how = pick("ok", "ok", "ok", "throw"), who = pick("sync", "sync", "sync", "async", "async", "refuse");
            // If its sources are done already, Java dispatches this one even though a failure will skip the function.
            if (kind.equals("combine") && f.isDone() && g.isDone()
                && (f.isCompletedExceptionally() || g.isCompletedExceptionally())) who = "sync";
            Executor e = who.equals("async") ? dispatched::add : _ -> { throw new RejectedExecutionException(); };
            boolean sync = who.equals("sync");

            BiFunction<Object, Integer, Integer> call = (argument, result) -> {
                calls.merge(id, "(" + argument + ")", String::concat);
                if (how.equals("throw")) throw new RuntimeException("e" + id);
                return result;
            };
            Function<Integer, Integer> apply = v -> call.apply(v, v + 100);
            Function<Integer, CompletableFuture<Integer>> compose = v -> { call.apply(v, 0); return g; };
            BiFunction<Integer, Integer, Integer> combine = (v, w) -> call.apply(v + "," + w, v + w);
            BiFunction<Integer, Throwable, Integer> handle = (v, t) -> call.apply(t == null ? v : cause(t), id);
            Function<Throwable, Integer> recover = t -> handle.apply(null, t);
            add(String.join(" ", kind, "" + first, "" + second, how, who), switch (kind) {
                case "apply" -> sync ? f.thenApply(apply) : f.thenApplyAsync(apply, e);
                case "compose" -> sync ? f.thenCompose(compose) : f.thenComposeAsync(compose, e);
                case "combine" -> sync ? f.thenCombine(g, combine) : f.thenCombineAsync(g, combine, e);
                case "handle" -> sync ? f.handle(handle) : f.handleAsync(handle, e);
                case "exceptionally" -> sync ? f.exceptionally(recover) : f.exceptionallyAsync(recover, e);
                default -> sync ? f.whenComplete(handle::apply) : f.whenCompleteAsync(handle::apply, e);
            });
        }

        void add(String command, CompletableFuture<Integer> f) {
            futures.add(f);
            show(command, "ok");
        }

        void show(String command, Object result) {
            line(command, result.toString(), futures.size(), i -> outcome(futures.get(i)) + calls.getOrDefault(i, ""));
        }
    }
}
