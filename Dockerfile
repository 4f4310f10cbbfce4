# Not built or run as part of this project's tests.
FROM node:26-trixie-slim AS build
WORKDIR /app
COPY . .
RUN node scripts/setup.js && npm prune --omit=dev --ignore-scripts

FROM node:26-trixie-slim
WORKDIR /app
COPY --from=build /app/package.json /app/LICENSE /app/NOTICES.md ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
RUN install -d -o node -g node /data
USER node
ENV NODE_ENV=production GRIDPLAY_HOST=0.0.0.0 GRIDPLAY_DATA=/data
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["node", "dist/cli/main.js"]
CMD ["serve"]
