package io.mintmark.spring;

import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Says what to write, in place of a stack trace. */
final class SetUpAnalyzer extends AbstractFailureAnalyzer<SetUpException> {
    @Override
    protected FailureAnalysis analyze(Throwable failure, SetUpException cause) {
        String description = "Mintmark cannot start: " + cause.problem + ".";
        if (cause.remedy != null) {
            return new FailureAnalysis(description, cause.remedy, cause);
        }
        return new FailureAnalysis(description, """
                Fix that, and set exactly one of:

                    mintmark.registry=datasource
                        the application's own PostgreSQL, MySQL or MariaDB keeps the registry
                    mintmark.registry=mongodb, or mintmark.registry=redis and mintmark.datacenter=0
                        the application's own MongoDB or Redis keeps it
                    mintmark.registry=URL and mintmark.datacenter=0
                        etcd://, zookeeper://, kubernetes://, redis://, mongodb:// or jdbc: keeps it
                    mintmark.servers=http://HOST:7410
                        running boxes are asked
                    mintmark.standalone=true
                        this machine is the only one that mints, as with an in-memory database\
                """, cause);
    }
}
