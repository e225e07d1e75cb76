# From the root of the checkout: docker build -f deploy/Dockerfile -t mintmark .
FROM maven:3-eclipse-temurin-17 AS build
COPY . /source
# The launcher builds only what the command needs, into one folder under .launcher.
RUN cd /source && rm -rf .launcher && bin/mintmark --version && mv .launcher/* /opt/mintmark

FROM eclipse-temurin:25-jre
COPY --from=build /opt/mintmark /opt/mintmark
USER 10001
# No registry is named here, and a container is never --standalone: each would be its own registry.
ENV MINTMARK_LISTEN=0.0.0.0:7410 MINTMARK_LOG_FORMAT=json
EXPOSE 7410
ENTRYPOINT ["/opt/mintmark/bin/mintmark"]
CMD ["serve"]
