import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Checks on a real JVM what package jthread's tests expect of inheritance,
 * priorities, handlers and shutdown. It exits with 1 on a mismatch.
 *
 * <p>Run it with: java Inheritance.java
 */
public class Inheritance {
    static volatile boolean failed;
    static int checks;

    public static void main(String[] args) throws Exception {
        try {
            inheritance();
            locals();
            priorities();
            groups();
            handlers();
            shutdown();
        } catch (Throwable e) {
            e.printStackTrace();
            Runtime.getRuntime().halt(1);
        }
    }

    static void inheritance() throws Exception {
        Thread main = Thread.currentThread();
        check("main", "main false 5 main", main.getName() + " " + traits(main));

        Thread[] child = new Thread[1];
        ThreadGroup g = new ThreadGroup("g");
        Thread creator = new Thread(g, () -> {
            child[0] = new Thread(() -> {});
            Thread.currentThread().setPriority(2);
        });
        creator.setDaemon(true);
        creator.setPriority(8);
        creator.setUncaughtExceptionHandler((t, e) -> {});
        creator.interrupt();
        run(creator);
        check("taken from the creator at new", "true 8 g", traits(child[0]));
        check("the handler is not inherited", child[0].getThreadGroup(), child[0].getUncaughtExceptionHandler());
        check("the flag is not inherited", false, child[0].isInterrupted());
        run(child[0]);
        check("an ended thread has no group", null, child[0].getThreadGroup());
        child[0].setPriority(3);
        check("an ended thread takes a new priority", 3, child[0].getPriority());
        g.setMaxPriority(6);
        child[0].setPriority(9);
        check("capped by the group it had", 6, child[0].getPriority());
        check("and still checks a new one", IllegalArgumentException.class, thrown(() -> child[0].setPriority(11)));
    }

    static void locals() throws Exception {
        List<String> calls = new CopyOnWriteArrayList<>();
        InheritableThreadLocal<Integer> depth = new InheritableThreadLocal<>() {
            @Override protected Integer initialValue() { return 0; }

            @Override protected Integer childValue(Integer parent) {
                calls.add(Thread.currentThread().getName());
                return parent + 1;
            }
        };
        int[] seen = new int[1];
        Runnable look = () -> seen[0] = depth.get();

        run(new Thread(look));
        check("an untouched local is not inherited", "0 []", seen[0] + " " + calls);
        depth.get();
        run(new Thread(look));
        check("one that was only read is, on the creator", "1 [main]", seen[0] + " " + calls);
        depth.set(10);
        Thread early = new Thread(look);
        depth.set(20);
        run(early);
        check("copied at new, not start", 11, seen[0]);
        depth.remove();
        run(new Thread(look));
        check("a removed one is not inherited", 0, seen[0]);

        ThreadLocal<Integer> plain = ThreadLocal.withInitial(() -> -1);
        plain.set(1);
        run(new Thread(() -> seen[0] = plain.get()));
        check("a plain local is not inherited", -1, seen[0]);
    }

    static void priorities() throws Exception {
        ThreadGroup top = new ThreadGroup("top");
        ThreadGroup mid = new ThreadGroup(top, "mid");
        ThreadGroup low = new ThreadGroup(mid, "low");
        Thread old = new Thread(low, () -> {});
        old.setPriority(9);

        record Step(String what, ThreadGroup group, int priority, String maxima) {}
        for (Step s : List.of(
                new Step("lowering reaches every subgroup", top, 6, "6 6 6"),
                new Step("the parent caps", mid, 9, "6 6 6"),
                new Step("the parent is left alone", low, 2, "6 6 2"),
                new Step("lowering raises a lower subgroup", top, 4, "4 4 4"),
                new Step("raising reaches every subgroup", top, 8, "8 8 8"),
                new Step("a middle group", mid, 3, "8 3 3"),
                new Step("the same value again resets subgroups", top, 8, "8 8 8"),
                new Step("a capped value reaches subgroups capped", mid, 10, "8 8 8"),
                new Step("0 is ignored", top, 0, "8 8 8"),
                new Step("11 is ignored", top, 11, "8 8 8"))) {
            s.group.setMaxPriority(s.priority);
            check(s.what, s.maxima, top.getMaxPriority() + " " + mid.getMaxPriority() + " " + low.getMaxPriority());
        }

        top.setMaxPriority(3);
        check("an existing thread keeps its priority", 9, old.getPriority());
        check("a new group takes its parent's maximum", 3, new ThreadGroup(low, "new").getMaxPriority());
        check("an inherited priority is capped", 3, new Thread(low, () -> {}).getPriority());
        old.setPriority(10);
        check("a set priority is capped", 3, old.getPriority());
        check("priority 0", IllegalArgumentException.class, thrown(() -> old.setPriority(0)));
    }

    static void groups() throws Exception {
        ThreadGroup outer = new ThreadGroup("outer");
        ThreadGroup[] inner = new ThreadGroup[1];
        run(new Thread(outer, () -> inner[0] = new ThreadGroup("inner")));
        check("a new group is a child of the creator's", outer, inner[0].getParent());

        CountDownLatch never = new CountDownLatch(1);
        Thread live = new Thread(inner[0], () -> thrown(never::await));
        Thread unstarted = new Thread(inner[0], () -> {});
        live.start();
        check("only live threads count, subgroups included", 1, outer.activeCount());
        outer.interrupt();
        check("interrupt reaches a subgroup", true, live.join(java.time.Duration.ofSeconds(30)));
        check("but no NEW thread", false, unstarted.isInterrupted());
    }

    static void handlers() throws Exception {
        List<String> calls = new CopyOnWriteArrayList<>();
        class Handling extends ThreadGroup {
            Handling(ThreadGroup parent, String name) { super(parent, name); }

            @Override public void uncaughtException(Thread t, Throwable e) {
                calls.add(getName() + " " + t.getState() + " " + (t == Thread.currentThread()));
            }
        }
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        ThreadGroup far = new Handling(root, "far");
        ThreadGroup near = new Handling(far, "near");
        Runnable fail = () -> { throw new IllegalStateException(); };
        Thread.setDefaultUncaughtExceptionHandler((t, e) -> calls.add("default"));

        Thread own = new Thread(near, fail);
        own.setUncaughtExceptionHandler((t, e) -> calls.add("own"));
        run(own);
        run(new Thread(near, fail));
        run(new Thread(new ThreadGroup(far, "silent"), fail));
        run(new Thread(new ThreadGroup(root, "silent"), fail));
        check("only the nearest handler runs, on the thread",
                List.of("own", "near RUNNABLE true", "far RUNNABLE true", "default"), calls);
        Thread.setDefaultUncaughtExceptionHandler(null);
    }

    static void shutdown() throws Exception {
        Runtime runtime = Runtime.getRuntime();
        Thread main = Thread.currentThread();
        Thread ended = new Thread(() -> {});
        run(ended);
        check("a null hook", NullPointerException.class, thrown(() -> runtime.addShutdownHook(null)));
        check("a running hook", IllegalArgumentException.class, thrown(() -> runtime.addShutdownHook(main)));
        check("an ended hook is accepted", null, thrown(() -> runtime.addShutdownHook(ended)));
        runtime.removeShutdownHook(ended);

        List<String> order = new CopyOnWriteArrayList<>();
        Thread daemon = new Thread(() -> thrown(new CountDownLatch(1)::await));
        daemon.setDaemon(true);
        daemon.start();
        new Thread(() -> {
            thrown(main::join);
            Thread first = Thread.currentThread();
            order.add("first");
            new Thread(() -> {
                thrown(first::join);
                order.add("later");
            }).start();
        }).start();

        // Each hook waits for the other, so they must run concurrently.
        CountDownLatch both = new CountDownLatch(2);
        runtime.addShutdownHook(new Thread(() -> meet(both)));
        Thread last = new Thread(() -> {
            check("hooks run concurrently", true, meet(both));
            check("after main and every non-daemon thread", List.of("first", "later"), order);
            check("while daemons live", true, daemon.isAlive());
            check("a hook during shutdown", IllegalStateException.class,
                    thrown(() -> runtime.addShutdownHook(new Thread(() -> {}))));
            System.out.println(checks + " checks, " + (failed ? "FAILED" : "all as expected"));
            if (failed) {
                runtime.halt(1);
            }
        });
        runtime.addShutdownHook(last);
        check("a hook twice", IllegalArgumentException.class, thrown(() -> runtime.addShutdownHook(last)));
    }

    static boolean meet(CountDownLatch both) {
        both.countDown();
        try {
            return both.await(30, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            return false;
        }
    }

    static String traits(Thread t) {
        return t.isDaemon() + " " + t.getPriority() + " " + t.getThreadGroup().getName();
    }

    static void run(Thread t) throws InterruptedException {
        t.start();
        t.join();
    }

    interface Action {
        void run() throws Exception;
    }

    /** Returns the class of what action throws, or null. */
    static Class<?> thrown(Action action) {
        try {
            action.run();
            return null;
        } catch (Exception e) {
            return e.getClass();
        }
    }

    static synchronized void check(String what, Object want, Object got) {
        checks++;
        if (!Objects.equals(want, got)) {
            failed = true;
            System.out.println("MISMATCH " + what + ": want " + want + ", got " + got);
        }
    }
}
